import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';

import { nightly, plantedArchive } from '../nightly.js';
import { folder, read, rekindle, shell } from '../support.js';

const SERIES = ['--series', '(web\\d)'];

function batch(cwd, args = SERIES) {
  rekindle(['batch', 'in', '-o', 'out', ...args], { cwd });
  return JSON.parse(read(cwd, 'out/manifest.json'));
}

const slowFrom = (first) => (leaf, night) => (leaf === 'checksum' && night >= first ? 3 : 1);
const steps = ({ changes }) => changes.map((change) => [change.function, change.at]);

test('a step and an odd host are in the manifest, each once, with a differential', () => {
  const cwd = folder(plantedArchive());
  const { changes, outliers } = batch(cwd);
  assert.deepEqual(steps({ changes }), [['checksum', 'in/2026-11-04/web2.folded']]);
  const [{ series, before, after, unit, diff }] = changes;
  assert.deepEqual(
    [series, Math.round(before / 100), Math.round(after / 100), unit],
    [['web2'], 5, 15, 'samples'],
  );
  assert.deepEqual(
    outliers.map((outlier) => [outlier.name, outlier.function]),
    [['web3', 'escape']],
  );
  const [, was, is] = rekindle(['convert', path.join(cwd, 'out', diff.svg)]).stdout.match(
    /checksum ([\d.]+) ([\d.]+)/,
  );
  assert.ok(Math.abs(is / was - after / before) < 0.01, `${was} to ${is}`);
});

test('both lists are there when nothing is found', () => {
  for (const files of [
    { 'in/a': 'm 1\n' },
    nightly({ nights: 8, hosts: ['web1'], factor: () => 1 }),
  ]) {
    const { changes, outliers } = batch(folder(files), []);
    assert.deepEqual([changes, outliers], [[], []]);
  }
});

test('a series is ordered by a date in the path, or else by name with numbers in order', () => {
  for (const name of [
    (night) => `in/run${night + 5}.folded`,
    (night) => `in/2020-01-01/run${night + 5}.folded`,
    (night) => `in/${9 - night}-2026120${night}.folded`,
    (night) => `in/${9 - night}/2026/12/0${night}/cpu`,
    (night) => `in/${9 - night}_2026-12-01T0${night}:30:00Z`,
    (night) => `in/${9 - night}.20261201-0${night}3000`,
  ]) {
    const files = nightly({ nights: 8, hosts: [''], factor: slowFrom(6), name });
    assert.deepEqual(steps(batch(folder(files), [])), [['checksum', name(6)]]);
  }
});

test('without dates in the paths, the recorded time comes before the name', () => {
  const name = (night) => `in/${9 - night}.pb`;
  const cwd = folder(nightly({ nights: 8, hosts: [''], factor: slowFrom(6), name }));
  for (let night = 1; night <= 8; night++) {
    shell(`rekindle convert ${name(night)} --to pprof | gunzip >pb; mv pb ${name(night)}`, { cwd });
    // pprof's field 9 is time_nanos, as a varint.
    const bytes = [9 << 3];
    for (let rest = BigInt(1.8e9 + night * 86400) * 10n ** 9n; rest; rest >>= 7n)
      bytes.push(Number(rest & 127n) | (rest > 127n ? 128 : 0));
    fs.appendFileSync(path.join(cwd, name(night)), Buffer.from(bytes));
  }
  assert.deepEqual(steps(batch(cwd, [])), [['checksum', name(6)]]);
});

test('a new compiler suffix or unit of time is no change', () => {
  const files = nightly({ nights: 8, hosts: ['web1'], factor: () => 1 });
  for (const [index, [name, text]] of Object.entries(files).entries()) {
    files[name] =
      index < 4
        ? `cpu/milliseconds\n${text}`
        : `cpu/microseconds\n${text.replaceAll('\n', '000\n').replace(';parse ', ';parse.isra.0 ')}`;
  }
  assert.deepEqual(batch(folder(files)).changes, []);
});

test('the profiles of one program, followed by those of another, are no change', () => {
  const files = nightly({ nights: 8, hosts: [''], factor: () => 1 });
  for (const name of Object.keys(files).slice(4)) files[name] = files[name].replaceAll(' ', '_b ');
  assert.deepEqual(batch(folder(files), []).changes, []);
});

test('under --focus, a function that appears is a change from zero', () => {
  const factor = (leaf, night) => (leaf === 'flush' && night < 5 ? 0 : 1);
  const files = nightly({ nights: 8, hosts: ['web1'], factor });
  for (const name of Object.keys(files)) files[name] = files[name].replace(/^.* 0\n/m, '');
  const [change] = batch(folder(files), ['--focus', 'flush']).changes;
  assert.deepEqual(
    [change.function, change.at, change.before],
    ['flush', 'in/2026-11-05/web1.folded', 0],
  );
});

test('a rerun draws only the new night, and shards give the same trends', () => {
  const cwd = folder(plantedArchive(7));
  shell('mv in/2026-11-07 .', { cwd });
  batch(cwd);
  shell('mv 2026-11-07 in', { cwd });
  assert.match(
    rekindle(['batch', 'in', '-o', 'out', ...SERIES], { cwd }).stderr,
    /4 drawn, 24 unchanged.*\n.*finding 1 of 2: checksum grew/,
  );
  for (const shard of ['1/2', '2/2'])
    rekindle(['batch', 'in', '-o', 'joined', '--shard', shard], { cwd });
  shell('rm -r in', { cwd });
  rekindle(['batch', '--join', '-o', 'joined', ...SERIES], { cwd });
  for (const name of ['manifest.json', 'trends.html', 'functions.csv', 'index.html'])
    assert.equal(read(cwd, 'joined', name), read(cwd, 'out', name), name);
});

test('functions.csv has a row for each profile and large function, and no formulas', () => {
  const cwd = folder({
    'in/web1-2026-11-01': '=SUM(A1);say "hi", you 3000\n=SUM(A1);tiny 1\n',
    'in/web1-2026-11-02': '@x 4\n',
  });
  batch(cwd);
  const [first, second] = [1, 2].map(
    (day) => `"in/web1-2026-11-0${day}","web1",2026-11-0${day}T00:00:00Z`,
  );
  assert.deepEqual(read(cwd, 'out/functions.csv').split('\n'), [
    'profile,series,time,function,own,total,own_share,total_share,unit',
    `${first},"'@x",0,0,0,0,"samples"`,
    `${second},"'@x",4,4,1,1,"samples"`,
    `${first},"say ""hi"", you",3000,3000,0.999667,0.999667,"samples"`,
    `${second},"say ""hi"", you",0,0,0,0,"samples"`,
    `${first},"'=SUM(A1)",0,3001,0,1,"samples"`,
    `${second},"'=SUM(A1)",0,0,0,0,"samples"`,
    '',
  ]);
});

test('a bad --series is refused before any work, and profiles that it misses are noted', () => {
  const cwd = folder({ 'in/a': 'm 1\n' });
  const run = (pattern, status) =>
    rekindle(['batch', 'in', '-o', 'out', '--series', pattern], { cwd, status }).stderr;
  assert.match(run('(', 2), /--series: /);
  assert.ok(!fs.existsSync(path.join(cwd, 'out')));
  assert.match(run('(web)', 0), /--series does not match 1 of the profiles, such as in\/a/);
});

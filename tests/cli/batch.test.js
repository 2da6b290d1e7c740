import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';

import { folder, program, read, rekindle, root, shell } from '../support.js';

const manifest = (cwd, out = 'out') => JSON.parse(read(cwd, out, 'manifest.json'));
const statuses = (cwd) =>
  Object.fromEntries(manifest(cwd).profiles.map(({ name, status }) => [name, status]));
const assertSameTree = (cwd, a, b) => shell(`diff -r --exclude shards ${a} ${b}`, { cwd });

function manyProfiles(count) {
  const text = (i) => `main;f${i % 7};g ${i + 1}\n[truncated];f${i % 7};h 2\n`;
  return folder(
    Object.fromEntries(Array.from({ length: count }, (_, i) => [`in/p${i}.folded`, text(i)])),
  );
}

test('folders, tar and zip in mixed formats; a bad profile fails, and the rest go on', () => {
  const cwd = folder({
    'in/a.folded': 'm;a 1\nbad\nm;b 2\n',
    'in/bad.folded': 'm;a 1,5\n',
    'in/.gitkeep': '',
    'in/note.md': 'Hello.\n',
    'x/é.folded': 'm 4\n',
  });
  shell(`cp ${root}/golden/inputs/perf.txt x; tar --zstd -cf in/t.tar.zst x; zip -qr z.zip x`, {
    cwd,
  });
  const { stderr } = rekindle(
    ['batch', 'in', 'z.zip', '-o', 'out', '--to', 'svg,png', '--merge', '--threads', '3'],
    { cwd, status: 1 },
  );
  assert.match(stderr, /in\/bad\.folded: FAILED: line 1: the count '1,5'/);
  assert.match(stderr, /in\/a\.folded: line 2: a count is missing/);
  assert.deepEqual(statuses(cwd), {
    'in/.gitkeep': 'ignored',
    'in/a.folded': 'drawn',
    'in/bad.folded': 'failed',
    'in/note.md': 'ignored',
    'in/t.tar.zst/x/perf.txt': 'drawn',
    'in/t.tar.zst/x/é.folded': 'drawn',
    'z.zip/x/perf.txt': 'drawn',
    'z.zip/x/é.folded': 'drawn',
  });
  const { version, merged, profiles } = manifest(cwd);
  assert.deepEqual(
    [version, merged.map(({ unit, total }) => [unit, total])],
    [
      1,
      [
        ['samples', 11],
        ['cycles', 20],
      ],
    ],
  );
  assert.equal(
    rekindle(['convert', path.join(cwd, 'out', profiles[1].files.svg)]).stdout,
    'm;a 1\nm;b 2\n',
  );
  assert.equal(read(cwd, 'out', profiles[1].files.png).slice(1, 4), 'PNG');
});

test('entry names never lead outside the folder, nor overwrite each other', () => {
  const cwd = folder({ one: 'a 1\n', two: 'a 2\n', three: 'a 3\n', four: 'a 4\n' });
  shell(
    "tar -Pcf t.tar --transform 's,one\\|two,../../up,;s,three,/abs/x y,;s,four,/abs/x_y,' one two three four; rm one two three four",
    { cwd },
  );
  rekindle(['batch', 't.tar', '-o', 'deep/er/out'], { cwd });
  const { profiles } = manifest(cwd, 'deep/er/out');
  assert.deepEqual(profiles.map(({ total }) => total).sort(), [1, 2, 3, 4]);
  assert.equal(new Set(profiles.map(({ files }) => files.svg)).size, 4);
  assert.equal(shell('find . -type f ! -path "./deep/er/out/*"', { cwd }).stdout, './t.tar\n');
});

test('an archive that is cut short is a failure, and what it has is drawn', () => {
  const cwd = manyProfiles(4);
  shell('tar --sort=name -cf whole.tar in; head -c 2700 whole.tar >cut.tar', { cwd });
  rekindle(['batch', 'cut.tar', '-o', 'out'], { cwd, status: 1 });
  assert.deepEqual(Object.values(statuses(cwd)), ['failed', 'drawn', 'drawn']);
});

test('a rerun skips what is unchanged, by content and options', () => {
  const cwd = manyProfiles(3);
  const rerun = (...args) =>
    rekindle(['batch', 'in', '-o', 'out', ...args], { cwd })
      .stderr.match(/(\d+) drawn, (\d+) unchanged/)
      .slice(1)
      .join();
  assert.deepEqual([rerun(), rerun('--threads', '1')], ['3,0', '0,3']);
  fs.writeFileSync(path.join(cwd, 'in/p0.folded'), 'other 1\n');
  fs.rmSync(path.join(cwd, 'out', manifest(cwd).profiles[1].files.svg));
  assert.deepEqual([rerun(), rerun('--inverted')], ['2,1', '3,0']);
});

test('after a kill or a full disk, a rerun gives what a clean run does', async () => {
  const cwd = manyProfiles(60);
  const args = (out) => ['batch', 'in', '--merge', '-o', out];
  rekindle(args('clean'), { cwd });
  const child = spawn(program, args('killed'), { cwd });
  await once(child.stderr, 'data');
  child.kill('SIGKILL');
  await once(child, 'exit');
  fs.writeFileSync(path.join(cwd, 'killed/graphs/x.svg.1.rekindle-part'), 'half');
  assert.match(
    shell(`ulimit -f 8; rekindle ${args('full').join(' ')}`, { cwd, status: 2 }).stderr,
    /cannot write/,
  );
  assert.deepEqual(fs.readdirSync(path.join(cwd, 'full/graphs')), []);
  for (const out of ['killed', 'full']) {
    rekindle(args(out), { cwd });
    assertSameTree(cwd, 'clean', out);
  }
});

test('shards, joined, are one run; a missing one is an error', () => {
  const cwd = manyProfiles(12);
  rekindle(['batch', 'in', '-o', 'whole', '--merge'], { cwd });
  shell(`${root}/examples/shards.sh in sharded 3 --will-cite`, { cwd });
  assertSameTree(cwd, 'whole', 'sharded');

  fs.rmSync(path.join(cwd, 'in/p0.folded'));
  rekindle(['batch', 'in', '-o', 'whole', '--shard', '1/2'], { cwd });
  assert.match(
    rekindle(['batch', '--join', '-o', 'whole'], { cwd, status: 2 }).stderr,
    /2-of-2: this shard has not finished/,
  );
  rekindle(['batch', 'in', '-o', 'whole', '--shard', '2/2'], { cwd });
  rekindle(['batch', '--join', '-o', 'whole'], { cwd });
  assert.equal(manifest(cwd, 'whole').profiles.length, 11);
});

test('a baseline adds a differential wherever the units agree', () => {
  const cwd = folder({ 'in/a': 'm;x 3\n', 'in/b': 'cpu/nanoseconds\nm 1\n' });
  const { stderr } = rekindle(['batch', 'in', '-o', 'out', '--baseline', '-'], {
    cwd,
    input: 'm;y 2\n',
  });
  const [a, b] = manifest(cwd).profiles;
  assert.equal(
    rekindle(['convert', path.join(cwd, 'out', a.diff.svg)]).stdout,
    'm;x 0 3\nm;y 2 0\n',
  );
  assert.equal(b.diff, undefined);
  assert.match(stderr, /in\/b: no differential: the units differ/);
});

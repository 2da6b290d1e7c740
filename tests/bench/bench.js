// The benchmark's sections. Each ratio is of two figures from this one run.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';

import { read, rekindle, shell } from '../support.js';
import { browserBench } from './browser.js';
import { input, realLines, scratch, shuffled } from './inputs.js';
import { describe, measure, ours, output, peer, times } from './measure.js';

// What two tools' outputs must have in common: all frames of 1% or more, or the total.
const pictureFacts = () => {
  const titles = [...read(output).matchAll(/<title>(.*?) \(([\d,]+) samples, ([\d.]+)%/g)];
  return titles
    .filter(([, , , share]) => share >= 1)
    .map(([, name, count]) => `${name.replaceAll('&quot;', '"')} ${count}`)
    .sort();
};
const foldedFacts = () =>
  JSON.parse(rekindle(['top', '--repair=off', '--format=json', '--rows=0', output]).stdout).total;

function compare(title, own, peers, factsOf) {
  const found = peers
    .map(([name, args]) => ({ name, args, tool: peer(name) }))
    .filter(({ tool }) => tool);
  const [mine, ...others] = measure(
    [own, ...found.map(({ tool, args }) => `${tool} ${args}`)],
    factsOf,
  );
  console.log(`  ${title}: ${describe(mine)}`);
  for (const [i, theirs] of others.entries()) {
    const { name } = found[i];
    assert.deepEqual(theirs.facts, mine.facts, `${name} disagrees`);
    const memory = `${((100 * mine.megabytes) / theirs.megabytes).toFixed(0)}% of its memory`;
    console.log(
      `    ${name}: ${describe(theirs)}; ours is ${times(theirs.seconds / mine.seconds)} as fast, in ${memory}`,
    );
  }
}

function jobs() {
  for (const name of ['deep.folded', 'wide.folded']) {
    const file = `'${input(name)}'`;
    compare(
      `${name} to SVG, compat`,
      `${ours} compat flamegraph.pl ${file}`,
      [
        ['inferno-flamegraph', file],
        ['flamegraph.pl', file],
      ],
      pictureFacts,
    );
    compare(`${name} to SVG, with repair and all embedded`, `${ours} ${file}`, [
      ['inferno-flamegraph', file],
    ]);
  }
  const [perf, cut] = [`'${input('perf.txt')}'`, `'${input('cut.folded')}'`];
  compare(
    'perf.txt to folded',
    `${ours} convert ${perf}`,
    [
      ['inferno-collapse-perf', perf],
      ['stackcollapse-perf.pl', perf],
    ],
    foldedFacts,
  );

  // guess-fold splits a line at its first space, so both get the names without any.
  shell(`sed 's/ /_/g; s/_\\([0-9]*\\)$/ \\1/' ${cut} >spaceless.folded`, { cwd: scratch });
  compare(
    'cut.folded repaired',
    `${ours} convert --repair spaceless.folded`,
    [
      ['guess-fold', '-b 1 -i spaceless.folded'],
      ['guess-fold', '-b 1 -d 64 -i spaceless.folded'],
    ],
    foldedFacts,
  );
}

function small() {
  fs.writeFileSync(
    path.join(scratch, 'small.folded'),
    `${shuffled(realLines(), 3).slice(0, 200).join('\n')}\n`,
  );
  compare(
    '200 real lines, compat',
    `${ours} compat flamegraph.pl small.folded`,
    [['flamegraph.pl', 'small.folded']],
    pictureFacts,
  );
  shell(`head -n 200 '${input('wide.folded')}' >short.folded`, { cwd: scratch });
  compare('200 short lines', `${ours} short.folded`, [['flamegraph.pl', 'short.folded']]);
}

function pipes() {
  for (const [name, command] of [
    ['deep.folded', 'compat flamegraph.pl'],
    ['perf.txt', 'convert'],
  ]) {
    const file = `'${input(name)}'`;
    const [direct, piped, counted, tenfold] = measure([
      `${ours} ${command} ${file}`,
      `cat ${file} | ${ours} ${command}`,
      `cat ${file} | wc -l`,
      `for i in 0 1 2 3 4 5 6 7 8 9; do cat ${file}; done | ${ours} ${command}`,
    ]);
    console.log(
      `  ${name}: a pipe adds ${times((piped.seconds - direct.seconds) / counted.seconds)} the time of cat | wc -l`,
    );
    console.log(`    piped once: ${describe(piped)}; ten times over: ${describe(tenfold)}`);
  }
}

function scaling() {
  shell(`head -n 100000 '${input('wide.folded')}' >tenth.folded`, { cwd: scratch });
  const [tenth, whole] = measure(
    ['tenth.folded', `'${input('wide.folded')}'`].map(
      (file) => `${ours} compat flamegraph.pl ${file}`,
    ),
  );
  console.log(
    `  ten times the stacks: ${times(whole.seconds / tenth.seconds)} the time, ${times(whole.megabytes / tenth.megabytes)} the memory`,
  );
}

function batch() {
  const lines = realLines();
  fs.mkdirSync(path.join(scratch, 'profiles'));
  for (let i = 100; i < 600; i++) {
    fs.writeFileSync(
      path.join(scratch, `profiles/${i}.folded`),
      `${shuffled(lines, i).slice(0, 2000).sort().join('\n')}\n`,
    );
  }
  shell('tar --zstd -cf 500.tar.zst profiles; tar --zstd -cf 50.tar.zst profiles/1[0-4]*', {
    cwd: scratch,
  });
  const flamegraph = peer('flamegraph.pl');
  const gallery = (count) => `${ours} batch ${count}.tar.zst -o "$(mktemp -d -p .)"`;
  const loop = `ls profiles/*.folded | xargs -P2 -n1 sh -c "${flamegraph} \\$0 >\\$0.svg"`;
  const [few, all, theirs] = measure([gallery(50), gallery(500), ...(flamegraph ? [loop] : [])]);
  console.log(`  500 profiles: ${describe(all)}; 50: ${describe(few)}`);
  if (!theirs) return;
  console.log(
    `    xargs -P2 flamegraph.pl: ${describe(theirs)}; ours is ${times(theirs.seconds / all.seconds)} as fast`,
  );
}

const SECTIONS = { jobs, small, pipes, scaling, browser: browserBench, batch };

for (const name of process.argv.length > 2 ? process.argv.slice(2) : Object.keys(SECTIONS)) {
  assert.ok(name in SECTIONS, `the sections are ${Object.keys(SECTIONS).join(', ')}`);
  console.log(name);
  await SECTIONS[name]();
}

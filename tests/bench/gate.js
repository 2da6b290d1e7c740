// How often the gate is right: node tests/bench/gate.js [FOLDER]
//
// Records gate_workload.c with perf, unchanged and with two planted regressions, and then compares
// random sets of those runs. Start it while the machine is busy. Recordings that FOLDER already has
// are used again.
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';

import { folder, program, root, run, seeded, shell } from '../support.js';

const ROUNDS = 12;
const TRIALS = 100;
const CULPRITS = { same: undefined, leaf: 'checksum', spread: 'summarize' };

function record(top) {
  const workload = path.join(folder(), 'workload');
  // An optimiser would inline the helpers, or leave their callers out of the stacks.
  run('cc', ['-O0', '-o', workload, path.join(root, 'tests/bench/gate_workload.c')]);
  for (let round = 0; round < ROUNDS; round++) {
    for (const [turn, kind] of ['same', 'leaf', 'same', 'spread'].entries()) {
      shell(
        `perf record -q -e cpu-clock -F 2000 -g -o perf.data '${workload}' ${kind}
             perf script -i perf.data | rekindle convert --sample-type samples >'${top}/${kind}-${round}-${turn}.txt'`,
        { cwd: folder() },
      );
    }
  }
}

function draw(files, count, random) {
  const left = [...files];
  return Array.from({ length: count }, () => left.splice(random() * left.length, 1)[0]);
}

function compare(...sides) {
  const folders = sides.map((files) => {
    const side = folder();
    for (const file of files) fs.copyFileSync(file, path.join(side, path.basename(file)));
    return side;
  });
  const args = ['diff', ...folders, '--format', 'json', '--fail-on-regression', '2'];
  const report = JSON.parse(spawnSync(program, args, { encoding: 'utf8' }).stdout);
  for (const side of folders) fs.rmSync(side, { recursive: true });
  return report;
}

const top = path.resolve(process.argv[2] ?? folder());
fs.mkdirSync(top, { recursive: true });
if (!fs.readdirSync(top).length) record(top);
const runsOf = (kind) =>
  fs
    .readdirSync(top)
    .filter((name) => name.startsWith(`${kind}-`))
    .map((name) => path.join(top, name));

for (const count of [1, 3, 5]) {
  const figures = Object.entries(CULPRITS).map(([kind, culprit]) => {
    const random = seeded(count);
    let failed = 0;
    let named = 0;
    for (let trial = 0; trial < TRIALS; trial++) {
      const same = draw(runsOf('same'), 2 * count, random);
      const after = culprit ? draw(runsOf(kind), count, random) : same.slice(count);
      const { gate, changes } = compare(same.slice(0, count), after);
      failed += !gate.passed;
      named += !gate.passed && changes[0]?.name === culprit;
    }
    const share = (part) => (part / TRIALS).toFixed(3);
    return `${kind} ${share(failed)}${culprit ? ` (named first ${share(named)})` : ''}`;
  });
  console.log(`${count} a side: ${figures.join(', ')}`);
}

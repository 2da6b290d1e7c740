// Scores repair. It truncates complete profiles as a profiler would, repairs them, and compares the
// result with the original. docs/repair.md explains the figures.
//
//     node tests/bench/repair.js [--only SCENARIO] [FILE...]
//
// A FILE is complete folded text, perhaps gzipped. For "timed", it has one sample on each line, in
// the order in which they were taken.
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { parseArgs } from 'node:util';
import zlib from 'node:zlib';

import { program } from '../support.js';
import { peer } from './measure.js';

/** @typedef {[stack: string, count: number][]} Samples */
/** @typedef {Map<string, number>} Counts */

const SCENARIOS = {
  whole: { limit: Infinity },
  cap32: { limit: 32 },
  cap64: { limit: 64 },
  reference: { limit: 32, hasReference: true },
  timed: { limit: 32, isTimed: true },
};

/** Spaces in names become underscores, because guess-fold splits a line at the first one.
 * @param {string} text @returns {Samples} */
const parse = (text) =>
  text
    .split('\n')
    .filter(Boolean)
    .map((line) => {
      const end = line.lastIndexOf(' ');
      return [line.slice(0, end).replaceAll(' ', '_'), Number(line.slice(end + 1))];
    });

/** @template T @param {Map<T, number>} counts @param {T} key @param {number} count */
const add = (counts, key, count) => counts.set(key, (counts.get(key) ?? 0) + count);

/** @param {Samples} samples @returns {Counts} */
const merge = (samples) => samples.reduce((all, [key, count]) => add(all, key, count), new Map());

/** @param {Map<unknown, number>} counts */
const total = (counts) => [...counts.values()].reduce((sum, count) => sum + count, 0);

/** @template T @param {Map<T, number>} a @param {Map<T, number>} b */
const common = (a, b) => [...a].reduce((sum, [key, n]) => sum + Math.min(n, b.get(key) ?? 0), 0);

/** @param {Samples} samples */
const folded = (samples) => samples.map(([stack, count]) => `${stack} ${count}\n`).join('');

/** @param {Samples} samples */
function speedscope(samples) {
  const ids = new Map();
  const idOf = (name) => ids.get(name) ?? ids.set(name, ids.size).size - 1;
  const profile = {
    type: 'sampled',
    unit: 'milliseconds',
    startValue: 0,
    endValue: total(merge(samples)),
    samples: samples.map(([stack]) => stack.split(';').map(idOf)),
    weights: samples.map(([, count]) => count),
  };
  const frames = [...ids.keys()].map((name) => ({ name }));
  return JSON.stringify({ shared: { frames }, profiles: [profile] });
}

/** The share of the graph's area that is in the right place, and the largest error in any
 * function's total, in points. @param {Counts} truth @param {Counts} result */
function compare(truth, result) {
  const ids = new Map();
  const errors = new Map();
  const widths = [truth, result].map((stacks, side) => {
    const width = new Map();
    for (const [stack, count] of stacks) {
      const names = stack.split(';');
      let node = 0;
      for (const name of names) {
        const key = `${node};${name}`;
        node = ids.get(key) ?? ids.set(key, ids.size + 1).size;
        add(width, node, count);
      }
      for (const name of new Set(names)) add(errors, name, side ? -count : count);
    }
    return width;
  });
  errors.delete('[truncated]');
  const worst = [...errors.values()].reduce((most, error) => Math.max(most, Math.abs(error)), 0);
  return {
    picture: common(widths[0], widths[1]) / Math.max(...widths.map(total)),
    skew: (100 * worst) / total(truth),
  };
}

/** Sets every fifth sample aside. @param {Samples} samples @returns {Samples[]} */
function setAside(samples) {
  let seen = 0;
  const taken = samples.map(([, count]) => -Math.floor(seen / 5) + Math.floor((seen += count) / 5));
  const fifth = samples.map(([stack], i) => [stack, taken[i]]);
  const rest = samples.map(([stack, count], i) => [stack, count - taken[i]]);
  return [fifth, rest].map((part) => part.filter(([, count]) => count > 0));
}

/** @param {string} command @param {string} input @returns {Counts} */
const repaired = (command, input) =>
  merge(parse(execFileSync('sh', ['-c', command], { input, maxBuffer: 2 ** 30 }).toString()));

/** The weight that was joined at a confidence of 0.9 or more. @param {string} report */
const confidentStacks = (report) =>
  merge(
    JSON.parse(fs.readFileSync(report, 'utf8'))
      .joins.filter((join) => join.confidence >= 0.9)
      .map((join) => [
        [...join.context, ...join.restored, ...join.recorded].join(';'),
        join.weight,
      ]),
  );

/** @param {Samples} all @param {{limit: number, hasReference?: boolean, isTimed?: boolean}} scenario
 * @param {string} folder @param {string | undefined} guessFold */
function score(all, { limit, hasReference, isTimed }, folder, guessFold) {
  const [reference, samples] = hasReference ? setAside(all) : [[], all];
  const truncate = (stack) => stack.split(';').slice(-limit).join(';');
  const intact = merge(samples.filter(([stack]) => truncate(stack) === stack));
  const damaged = merge(samples.filter(([stack]) => truncate(stack) !== stack));
  const seen = samples.map(([stack, count]) => [truncate(stack), count]);
  const lines = [...merge(seen)];
  const figures = (result) => ({
    exact: damaged.size ? common(damaged, result) / total(damaged) : 1,
    ...compare(merge(samples), result),
    harm: 1 - common(intact, result) / total(intact),
  });

  const [report, lender] = ['report.json', 'reference.folded'].map((f) => path.join(folder, f));
  fs.writeFileSync(lender, folded(reference));
  const ours = `'${program}' convert -q --repair ${hasReference ? `--repair-from '${lender}'` : ''}`;
  const input = isTimed ? speedscope(seen) : folded(lines);
  const result = repaired(`${ours} --repair-report '${report}'`, input);
  const confident = confidentStacks(report);
  const row = figures(result);
  if (confident.size) row.confident = common(confident, damaged) / total(confident);
  if (!isTimed)
    row.drift = 1 - common(result, repaired(ours, folded(lines.toReversed()))) / total(result);
  if (guessFold && damaged.size && !hasReference && !isTimed) {
    const theirs = figures(repaired(`${guessFold} -d ${limit}`, input));
    Object.assign(row, { peerExact: theirs.exact, peerPicture: theirs.picture });
  }
  return row;
}

/** @param {string} label @param {Record<string, number>} row */
function print(label, row) {
  const figures = Object.entries(row).map(([key, value]) => `${key} ${value.toFixed(3)}`);
  console.log(label.padEnd(30), figures.join('  '));
}

const { values, positionals } = parseArgs({
  options: { only: { type: 'string', multiple: true } },
  allowPositionals: true,
});
const example = new URL('../../examples/profiles/webpack.folded.gz', import.meta.url).pathname;
const profiles = (positionals.length ? positionals : [example]).map((file) => {
  const bytes = fs.readFileSync(file);
  const text = file.endsWith('.gz') ? zlib.gunzipSync(bytes) : bytes;
  return { name: path.basename(file).split('.')[0], samples: parse(text.toString()) };
});
const guessFold = peer('guess-fold');
const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'rekindle-repair-'));
for (const key of values.only ?? ['whole', 'cap32', 'cap64', 'reference']) {
  const rows = profiles.map(({ name, samples }) => {
    const row = score(samples, SCENARIOS[key], folder, guessFold);
    print(`${key} ${name}`, row);
    return row;
  });
  const mean = (figure) => {
    const known = rows.filter((row) => figure in row);
    return [figure, known.reduce((sum, row) => sum + row[figure], 0) / known.length];
  };
  if (rows.length > 1) print(`${key} mean`, Object.fromEntries(Object.keys(rows[0]).map(mean)));
}
fs.rmSync(folder, { recursive: true });

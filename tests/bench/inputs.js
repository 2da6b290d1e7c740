// The benchmark's inputs, made from the sample profiles. Files in BENCH_INPUTS stand in for them.
import fs from 'node:fs';
import path from 'node:path';
import { gunzipSync } from 'node:zlib';

import { example, folder, seeded } from '../support.js';

export const scratch = folder();

const unpacked = (name) => gunzipSync(fs.readFileSync(example(name))).toString();
const linesOf = (name) => unpacked(name).trimEnd().split('\n');

export const realLines = () => [...linesOf('tsc.folded.gz'), ...linesOf('webpack.folded.gz')];

export function shuffled(items, seed) {
  const random = seeded(seed);
  return items
    .map((item) => [random(), item])
    .sort((a, b) => a[0] - b[0])
    .map(([, item]) => item);
}

// Long real stacks from many hosts, cut to their last frames.
function* deep(hosts, frames) {
  const stacks = realLines().map((line) => line.split(';').slice(-frames).join(';'));
  const pairs = stacks.flatMap((stack) =>
    Array.from({ length: hosts }, (_, host) => [host, stack]),
  );
  for (const [host, stack] of shuffled(pairs, 1)) yield `host${host};${stack}\n`;
}

// Short stacks, mostly distinct, over 50,000 names.
function* wide(count) {
  const random = seeded(2);
  for (let line = 0; line < count; line++) {
    let stack = 'main';
    for (let depth = 4 + random() * 13, name = 0; depth >= 1; depth--) {
      name = (name * 31 + Math.min(Math.floor(random() ** -0.77), 40)) % 50000;
      stack += `;svc${name % 97}::mod${name % 389}::fn_${name}`;
    }
    yield `${stack} ${Math.floor(random() ** -0.6)}\n`;
  }
}

function* perf() {
  const text = unpacked('clang.perf.txt.gz');
  for (let copy = 0; copy < 24; copy++) yield text.replaceAll(/^clang/gm, `w${copy % 8}-clang`);
}

const MAKERS = {
  'deep.folded': () => deep(10, Infinity),
  'cut.folded': () => deep(10, 64),
  'wide.folded': () => wide(1e6),
  'perf.txt': perf,
  'tsc.folded': () => [unpacked('tsc.folded.gz')],
};

// The path of an input, which is made when it is first asked for.
export function input(name) {
  const given = path.join(process.env.BENCH_INPUTS ?? scratch, name);
  const made = path.join(scratch, name);
  if (fs.existsSync(given)) return path.resolve(given);
  if (!fs.existsSync(made)) {
    const file = fs.openSync(made, 'w');
    for (const text of MAKERS[name]()) fs.writeSync(file, text);
    fs.closeSync(file);
  }
  return made;
}

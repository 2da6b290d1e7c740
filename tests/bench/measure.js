// Timing whole processes, and finding peers.
import fs from 'node:fs';
import path from 'node:path';

import { findProgram, program, read, run } from '../support.js';
import { scratch } from './inputs.js';

// Short commands are repeated until this many seconds have gone, and the best run counts.
const PATIENCE = 4;
const MOST_RUNS = 30;

export const ours = `'${program}'`;
export const output = path.join(scratch, 'output');

// Runs a shell command with its output in `output`. Memory is the peak of its largest process.
function timed(command) {
  const peak = path.join(scratch, 'peak');
  let [seconds, spent] = [Infinity, 0];
  for (let runs = 0; runs < MOST_RUNS && spent < PATIENCE; runs++) {
    fs.rmSync(output, { recursive: true, force: true });
    const start = performance.now();
    run('time', ['-f', '%M', '-o', peak, 'sh', '-c', `{ ${command}; } >'${output}' 2>/dev/null`], {
      cwd: scratch,
    });
    const took = (performance.now() - start) / 1000;
    [seconds, spent] = [Math.min(seconds, took), spent + took];
  }
  return { seconds, megabytes: Number(read(peak)) / 1024 };
}

// Less what the shell and the timer themselves take.
const overhead = timed('true').seconds;

export function measure(command) {
  const { seconds, megabytes } = timed(command);
  return { seconds: seconds - overhead, megabytes };
}

export const describe = ({ seconds, megabytes }) =>
  `${seconds.toPrecision(3)} s, ${megabytes.toFixed(0)} MiB`;
export const times = (ratio) => `${ratio.toFixed(ratio < 10 ? 2 : 0)}x`;

// The quoted path of another tool, from PEERS or the PATH, or undefined.
export function peer(name) {
  const places = (process.env.PEERS ?? '').split(path.delimiter).filter(Boolean);
  const found =
    places.map((place) => path.resolve(place, name)).find(fs.existsSync) ?? findProgram(name);
  if (found && !(fs.statSync(found).size < 200 && read(found).includes('rekindle')))
    return `'${found}'`;
  console.log(`  skipped ${name}: it is in neither PEERS nor the PATH`);
  return undefined;
}

// Folding a large Flight Recorder file, beside async-profiler's converter.
//
//     PEERS=~/async-profiler/bin node tests/bench/jfr.js [FILE.jfr]
//
// Without a file, it records a Java program and repeats the recording's chunks.
import fs from 'node:fs';
import path from 'node:path';

import { read, root, run } from '../support.js';
import { scratch } from './inputs.js';
import { describe, measure, ours, output, peer, times } from './measure.js';

const SMALLEST_INPUT = 50e6;

// The compiler has deep and varied stacks, as large applications do.
function record() {
  const file = path.join(scratch, 'javac.jfr');
  const source = read(root, 'tests/cli/Kiln.java');
  const sources = Array.from({ length: 1500 }, (_, i) => {
    fs.writeFileSync(path.join(scratch, `Kiln${i}.java`), source.replace('Kiln', `Kiln${i}`));
    return `Kiln${i}.java`;
  });
  const settings = `settings=profile,jdk.ExecutionSample#period=1ms,filename=${file}`;
  run('javac', [`-J-XX:StartFlightRecording=${settings}`, ...sources], { cwd: scratch });
  const chunk = fs.readFileSync(file);
  fs.writeFileSync(
    file,
    Buffer.concat(Array(Math.ceil(SMALLEST_INPUT / chunk.length)).fill(chunk)),
  );
  return file;
}

const file = process.argv[2] ? path.resolve(process.argv[2]) : record();
console.log(`JFR to folded stacks, ${(fs.statSync(file).size / 1e6).toFixed(0)} MB`);
const converter = peer('jfrconv');
const commands = [`${ours} convert '${file}'`];
if (converter) commands.push(`${converter} -o collapsed '${file}' out.txt && cat out.txt`);

const countSamples = () =>
  [...read(output).matchAll(/ (\d+)$/gm)].reduce((sum, [, count]) => sum + Number(count), 0);
const [mine, theirs] = measure(commands, countSamples);
console.log(`  rekindle: ${describe(mine)}, ${mine.facts} samples`);
if (theirs) {
  console.log(`  jfrconv: ${describe(theirs)}, ${theirs.facts} samples, native ones included`);
  const [speed, memory] = [theirs.seconds / mine.seconds, theirs.megabytes / mine.megabytes];
  console.log(`  ${times(speed)} as fast, in ${times(memory)} less memory`);
}

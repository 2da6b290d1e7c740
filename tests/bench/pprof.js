// Listing the heaviest functions of a large pprof file, beside `go tool pprof`.
//
//     node tests/bench/pprof.js
import assert from 'node:assert/strict';

import { findProgram, read, shell } from '../support.js';
import { input, scratch } from './inputs.js';
import { describe, measure, ours, output, times } from './measure.js';

shell(`${ours} convert '${input('wide.folded')}' -o wide.pb.gz`, { cwd: scratch });
const commands = [`${ours} top --repair=off --rows 10 wide.pb.gz`];
if (findProgram('go')) commands.push('go tool pprof -top -nodecount=10 wide.pb.gz');

const heaviest = () => read(output).match(/svc\d+::\S+/)[0];
const [mine, theirs] = measure(commands, heaviest);
console.log(`  a million stacks: ${describe(mine)}`);
if (theirs) {
  assert.equal(theirs.facts, mine.facts, 'pprof disagrees');
  console.log(
    `    go tool pprof: ${describe(theirs)}; ours is ${times(theirs.seconds / mine.seconds)} as fast`,
  );
} else {
  console.log('  skipped go tool pprof: go is not in the PATH');
}

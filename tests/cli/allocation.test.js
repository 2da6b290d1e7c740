// Fails each allocation of the program's in turn. The sanitizers find any leak.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';

import { build, folder } from '../support.js';

const COMMANDS = [
  'compat flamegraph.pl --colors hot --nameattr links --cp --hide x in/a in/a',
  'diff in/a in/a --repair=off --watch m --fail-on-regression 1 -o out/d.folded',
  'in/a --flamechart --repair=off --search m --colors module -o out/a.svg -o out/b.svg',
  'info in/a in/a --rows 1 --rows 2 -o out/a.json',
  'diff in in --repair=off --fail-on-total 1 -o out/d.md',
  'batch in -o out --merge --threads 1 --repair=off',
];

for (const command of COMMANDS) {
  test(command, () => {
    const cwd = folder({ 'in/a': 'm 1\n', links: 'm\thref=x\n' });
    for (let nth = 1, stderr = ''; !stderr.includes('no allocation failed'); nth++) {
      fs.rmSync(path.join(cwd, 'out'), { recursive: true, force: true });
      fs.mkdirSync(path.join(cwd, 'out'));
      const env = { ...process.env, FAIL_ALLOCATION: nth };
      const result = spawnSync(path.join(build, 'tests/starved_rekindle'), command.split(' '), {
        cwd,
        env,
        encoding: 'utf8',
      });
      stderr = result.stderr;
      assert.doesNotMatch(stderr, /Sanitizer|runtime error/, `allocation ${nth}`);
      assert.ok(
        result.status === 0 || (result.status && /^rekindle: /.test(stderr)),
        `allocation ${nth}: ${result.signal}`,
      );
    }
  });
}

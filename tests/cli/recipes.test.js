// The CI recipes must work when they are copied.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';

import { folder, read, root, shell } from '../support.js';

for (const [recipe, pattern] of [
  ['github-actions.yml', /^ +- run: (.*)/gm],
  ['gitlab-ci.yml', /^ {4}- ((?:git|rekindle|\.\/|\().*)/gm],
]) {
  test(`${recipe} passes a steady profile and fails a regression`, () => {
    const steps = [...read(root, 'examples/ci', recipe).matchAll(pattern)]
      .map(([, step]) => step)
      .join('\n');
    for (const [weight, status] of [
      [5000, 0],
      [9000, 1],
    ]) {
      const top = folder({ 'repo/benchmark.sh': 'printf "m;a 5000\\nm;b 5000\\n"' });
      const cwd = path.join(top, 'repo');
      const base = shell(
        'chmod +x *; git init -q; git add .; git -c user.name=t -c user.email=t@example.com commit -qm t; git rev-parse HEAD',
        { cwd },
      ).stdout.trim();
      fs.writeFileSync(path.join(cwd, 'benchmark.sh'), `printf "m;a ${weight}\\nm;b 5000\\n"`);
      const env = {
        BASE: base,
        CI_MERGE_REQUEST_DIFF_BASE_SHA: base,
        GITHUB_STEP_SUMMARY: 'summary',
      };
      shell(steps, { cwd, env, status });
      assert.ok(['profile.html', 'diff.svg'].every((file) => fs.existsSync(path.join(cwd, file))));
    }
  });
}

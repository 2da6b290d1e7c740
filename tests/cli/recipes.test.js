// The CI recipes must work when they are copied. Their shell steps run here on a small repository,
// with scripts in place of the forge's clients and of rekindle's own build.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';

import { folder, program, read, root, run, shell } from '../support.js';

const stepsOf = (recipe) =>
  [...read(root, 'examples/ci', recipe).matchAll(/^( +)(?:run:|-) \|\n((?:\1 .*\n)+)/gm)].map(
    ([, , script]) => script,
  );

// Someone else makes `b` slower on the target after the branch has started, and the branch, which
// sets the weight of `a`, is then merged into it.
function makeForge(weight) {
  const top = folder({
    'repo/benchmark.sh': '#!/bin/sh\necho "main;a $(cat a)"; echo "main;b $(cat b)"\n',
    'repo/a': '5000',
    'repo/b': '5000',
    'source/examples/quickstart.sh': `#!/bin/sh\ncd "$(dirname "$0")/.." && mkdir build && ln -s '${program}' build/\n`,
    'bin/gh': '#!/bin/sh\necho "$@" >posted\n',
    'bin/curl': '#!/bin/sh\necho "$@" >posted\n',
    'temp/path': '',
  });
  const commits = shell(
    `git() { command git -c user.name=t -c user.email=t@example.com "$@"; }
     chmod +x bin/* repo/*.sh source/examples/*
     for name in source repo; do (cd $name; git init -q; git add .; git commit -qm start); done
     cd repo; start=$(git rev-parse HEAD)
     echo 9000 >b; git commit -qam other; target=$(git rev-parse HEAD)
     git checkout -qb work $start; echo ${weight} >a; git commit -qam work
     git checkout -q $target; git merge -q --no-ff -m merge work >&2
     echo $start $target`,
    { cwd: top },
  ).stdout;
  const [start, target] = commits.trim().split(' ');
  const env = {
    PATH: `${top}/bin:${process.env.PATH}`,
    HOME: top,
    TMPDIR: `${top}/temp`,
    REKINDLE_REPOSITORY: `file://${top}/source`,
  };
  return { top, cwd: path.join(top, 'repo'), start, target, env };
}

function assertPosted(cwd, status, request) {
  assert.match(read(cwd, 'report.md'), status ? /^\*\*Gate failed: a grew/ : /^\*\*Gate passed/);
  assert.match(read(cwd, 'report.md'), /the mean of 5 runs/);
  assert.match(read(cwd, 'posted'), request);
  assert.ok(fs.existsSync(path.join(cwd, 'diff.html')));
}

for (const [weight, status, outcome] of [
  [5001, 0, "passes in spite of another's regression"],
  [9000, 1, 'fails a regression'],
]) {
  test(`the GitHub recipe ${outcome}, and posts its report`, () => {
    const { top, cwd, env } = makeForge(weight);
    Object.assign(env, {
      RUNNER_TEMP: `${top}/temp`,
      GITHUB_PATH: `${top}/temp/path`,
      GITHUB_STEP_SUMMARY: 'summary',
      PULL_REQUEST: '7',
    });
    for (const step of stepsOf('github-actions.yml')) {
      const added = read(env.GITHUB_PATH).replaceAll('\n', ':');
      run('bash', ['-e', '-c', step], {
        cwd,
        env: { ...env, PATH: added + env.PATH },
        status: step.includes('rekindle diff') ? status : 0,
      });
    }
    assertPosted(cwd, status, /^pr comment 7 --body-file report\.md/);
    assert.equal(read(cwd, 'summary'), read(cwd, 'report.md'));
  });

  for (const isMerged of [true, false]) {
    test(`the GitLab recipe ${outcome} in a ${isMerged ? 'merged' : 'branch'} pipeline`, () => {
      const { cwd, env, start, target } = makeForge(weight);
      if (!isMerged) run('git', ['checkout', '-q', 'work'], { cwd });
      Object.assign(env, {
        CI_MERGE_REQUEST_DIFF_BASE_SHA: start,
        CI_MERGE_REQUEST_TARGET_BRANCH_SHA: isMerged ? target : '',
        CI_API_V4_URL: 'api',
        CI_MERGE_REQUEST_PROJECT_ID: '3',
        CI_MERGE_REQUEST_IID: '7',
        REPORT_TOKEN: 'token',
      });
      const steps = stepsOf('gitlab-ci.yml');
      run('bash', ['-e', '-c', steps.slice(0, -1).join('')], { cwd, env, status });
      run('bash', ['-e', '-c', steps.at(-1)], { cwd, env });
      assertPosted(cwd, status, /body@report\.md api\/projects\/3\/merge_requests\/7\/notes/);
    });
  }
}

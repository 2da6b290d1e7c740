// The commands that the manual and the CI recipes show must work, and the manual must be complete.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';

import { build, folder, read, rekindle, root, shell } from '../support.js';

const pages = [
  'README.md',
  ...fs
    .readdirSync(path.join(root, 'docs'))
    .filter((name) => name.endsWith('.md'))
    .map((name) => `docs/${name}`),
];

// The files that the manual's commands take for granted.
function readersFolder() {
  const input = (name) => read(root, 'golden/inputs', name);
  const cwd = folder({
    'perf.txt': input('perf.txt'),
    'app.folded': input('cut.folded'),
    'before.folded': input('before.folded'),
    'after.folded': input('before.folded'),
    'profiles/a.folded': input('after.folded'),
  });
  for (const [name, target] of [
    ['examples', `${root}/examples`],
    ['build', build],
  ])
    fs.symlinkSync(target, path.join(cwd, name));
  shell('tar --zstd -cf profiles.tar.zst profiles', { cwd });
  return cwd;
}

// Blocks marked "sh" are run. Those marked "shell" install, record or benchmark.
for (const page of pages) {
  test(`the commands of ${page} run, and its links lead somewhere`, () => {
    const cwd = readersFolder();
    for (const [, script] of read(root, page).matchAll(/^```sh\n([^]*?)^```/gm))
      shell(script, { cwd });
    for (const [, link] of read(root, page).matchAll(/]\((?!http)([^)#]+)/g)) {
      assert.ok(fs.existsSync(path.join(root, path.dirname(page), link)), link);
    }
  });
}

test('the manual has every option, format and tool', () => {
  const [reference, man] = [
    read(root, 'docs/command-line.md'),
    read(root, 'docs/rekindle.1').replaceAll('\\-', '-'),
  ];
  for (const command of ['render', 'convert', 'diff', 'top', 'batch']) {
    for (const [, option] of rekindle([command, '--help']).stdout.matchAll(
      /^ {2}(?:-., )?(--[\w-]+)/gm,
    )) {
      assert.ok(reference.includes(option) && man.includes(option), option);
    }
  }
  const listed = (text) => [...text.matchAll(/^ {2}(\S+)/gm)].map(([, name]) => `\`${name}\``);
  for (const name of listed(rekindle(['formats']).stdout))
    assert.ok(read(root, 'docs/formats.md').includes(name), name);
  for (const name of listed(rekindle(['compat']).stdout))
    assert.ok(read(root, 'docs/switching.md').includes(name), name);
});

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

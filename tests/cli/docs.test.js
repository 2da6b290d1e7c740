// The commands that the manual shows must work, and the manual must be complete.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';

import { build, folder, read, rekindle, root, shell } from '../support.js';

const pages = [
  'README.md',
  ...fs
    .readdirSync(path.join(root, 'docs'), { recursive: true })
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
  for (const command of ['render', 'convert', 'diff', 'top', 'info', 'batch']) {
    for (const [, option] of rekindle([command, '--help']).stdout.matchAll(
      /^ {2}(?:-., )?(--[\w-]+)/gm,
    )) {
      assert.ok(reference.includes(option) && man.includes(option), option);
    }
  }
  const listed = (text) => [...text.matchAll(/^ {2}(\S+)/gm)].map(([, name]) => `\`${name}\``);
  for (const name of listed(rekindle(['formats']).stdout))
    assert.ok(
      pages.some((page) => page.startsWith('docs/formats') && read(root, page).includes(name)),
      name,
    );
  for (const name of listed(rekindle(['compat']).stdout))
    assert.ok(read(root, 'docs/switching.md').includes(name), name);
});

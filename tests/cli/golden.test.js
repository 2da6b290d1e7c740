// Runs the rows of golden/cases.tsv, and converts each file in golden/formats/.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';

import { read, rekindle, root, shell } from '../support.js';

const golden = path.join(root, 'golden');

// The viewer has tests of its own, and compressed bytes depend on the version of zlib.
function withoutViewer(output) {
  return output
    .replace(/^<(script|style)>[^]*?^]]><\/\1>\n/gm, '')
    .replace(/(class="rekindle-data">)[^<]*/g, '$1')
    .replace(/(id="rekindle-view">)[^<]*/, '$1');
}

function assertGolden(output, file) {
  if (process.env.UPDATE_GOLDEN) fs.writeFileSync(file, output);
  assert.equal(output, read(file));
}

for (const row of read(golden, 'cases.tsv')
  .split('\n')
  .filter((line) => /^\w/.test(line))) {
  const [name, command] = row.split('\t');
  test(command, () => {
    const { stdout } = shell(command, { cwd: path.join(golden, 'inputs') });
    assertGolden(withoutViewer(stdout), path.join(golden, 'expected', name));
  });
}

for (const format of fs.readdirSync(path.join(golden, 'formats'))) {
  for (const name of fs.readdirSync(path.join(golden, 'formats', format))) {
    if (name.endsWith('.expected')) continue;
    const file = path.join(golden, 'formats', format, name);
    test(`${format}/${name}`, () =>
      assertGolden(rekindle(['convert', file]).stdout, `${file}.expected`));
  }
}

test('the frozen picture of the first format opens whole', () => {
  const file = path.join(golden, 'frozen/version-1.svg');
  assert.equal(
    rekindle(['convert', '--flamechart', file]).stdout,
    read(golden, 'inputs/cut.folded'),
  );
  assert.equal(
    rekindle(['convert', '--repair', file]).stdout,
    '[truncated];lost 5\nmain;bake;heat;fire 40\nmain;bake;heat;fire;glow 40\nmain;load 20\n',
  );
});

// A gallery and shards that the first release wrote, as users have stored them.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';

import { folder, read, rekindle, root } from '../support.js';

const frozen = path.join(root, 'golden/frozen/batch-1');
const stored = JSON.parse(read(frozen, 'gallery/manifest.json'));

function thawed() {
  const cwd = folder();
  fs.cpSync(frozen, cwd, { recursive: true });
  return cwd;
}

function assertAsStored(cwd, out) {
  const facts = ({ name, status, unit, total, files, hottest }) => [
    [name, status, unit, total],
    [files, hottest],
  ];
  const { version, merged, profiles } = JSON.parse(read(cwd, out, 'manifest.json'));
  assert.equal(version, 1);
  assert.deepEqual(profiles.map(facts), stored.profiles.map(facts));
  assert.deepEqual(merged.map(facts), stored.merged.map(facts));
}

test('a stored gallery reruns, and keeps its URLs', () => {
  const cwd = thawed();
  rekindle(['batch', 'in', '-o', 'gallery', '--to', 'svgz', '--merge'], { cwd, status: 1 });
  assertAsStored(cwd, 'gallery');
});

test('stored shards join, without their inputs', () => {
  const cwd = thawed();
  fs.rmSync(path.join(cwd, 'in'), { recursive: true });
  rekindle(['batch', '--join', '-o', 'shards', '--to', 'svgz', '--merge'], { cwd, status: 1 });
  assertAsStored(cwd, 'shards');
});

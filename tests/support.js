// What the command-line and browser tests share.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { fileURLToPath } from 'node:url';

export const root = path.dirname(path.dirname(fileURLToPath(import.meta.url)));
export const build = path.resolve(process.env.REKINDLE_BUILD ?? path.join(root, 'build'));
export const program = path.join(build, 'rekindle');
export const example = (name) => path.join(root, 'examples/profiles', name);
export const tool = (name) => path.join(build, 'compat', name);

const scratch = fs.mkdtempSync(path.join(os.tmpdir(), 'rekindle-test-'));
process.on('exit', () => fs.rmSync(scratch, { recursive: true, force: true }));

// A new folder with these files in it.
export function folder(files = {}) {
  const top = fs.mkdtempSync(path.join(scratch, 'case-'));
  for (const [name, content] of Object.entries(files)) {
    fs.mkdirSync(path.dirname(path.join(top, name)), { recursive: true });
    fs.writeFileSync(path.join(top, name), content);
  }
  return top;
}

export const read = (...parts) => fs.readFileSync(path.join(...parts), 'utf8');

// Runs a command, and asserts its exit status.
export function run(command, args, { status = 0, ...options } = {}) {
  const result = spawnSync(command, args, {
    encoding: 'utf8',
    maxBuffer: 2 ** 30,
    input: '',
    ...options,
  });
  assert.equal(
    result.status,
    status,
    `${command} ${args.join(' ')}\n${result.error ?? result.stderr}`,
  );
  return result;
}

export const rekindle = (args, options) => run(program, args, options);

export const shell = (script, options) =>
  run('bash', ['--norc', '-euo', 'pipefail', '-c', script], {
    ...options,
    env: { ...process.env, PATH: `${build}:${build}/compat:${process.env.PATH}`, ...options?.env },
  });

export function findProgram(name) {
  const places = (process.env.PATH ?? '')
    .split(path.delimiter)
    .map((place) => path.join(place, name));
  return places.find((file) => fs.existsSync(file));
}

// The frames of an SVG, as they are written.
export function framesOf(svg) {
  const pattern =
    /^<(g|a)([^>]*)><title>(.*)<\/title><rect x="(.*?)" y="(.*?)" width="(.*?)" height="(.*?)" fill="(.*?)".*?<text[^>]*>(.*?)(?:<\/text>)?<\/\1>$/gm;
  return [...svg.matchAll(pattern)].map(
    ([, element, attributes, title, x, y, width, height, fill, label]) => ({
      element,
      attributes,
      title,
      x: +x,
      y: +y,
      width: +width,
      height: +height,
      fill,
      label,
      name: title.replace(/ \([\d,.]+ .*$/, ''),
    }),
  );
}

// Numbers from 0 up to 1, the same for each seed.
export function seeded(seed) {
  let state = BigInt(seed);
  return () => {
    state = BigInt.asUintN(64, state * 6364136223846793005n + 1442695040888963407n);
    return Number(state >> 11n) / 2 ** 53;
  };
}

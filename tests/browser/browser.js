// Real Chromium, on pictures that the program has just drawn.
import assert from 'node:assert/strict';
import path from 'node:path';
import { after, before, test } from 'node:test';
import { pathToFileURL } from 'node:url';

import { folder, rekindle } from '../support.js';
import { launchChromium } from './chromium.js';

let browser;
before(async () => (browser = await launchChromium()));
after(() => browser?.close());

// Draws the input, and gives the file's URL.
export function draw(input, args = [], name = 'picture.svg', files = {}) {
  const cwd = folder(files);
  rekindle([...args, '-o', name], { input, cwd });
  return pathToFileURL(path.join(cwd, name)).href;
}

// A test with a page of its own, which must log no error and fetch nothing but files.
export function pageTest(name, body, options = {}) {
  test(name, async () => {
    const context = await browser.newContext({
      viewport: { width: 1000, height: 700 },
      ...options,
    });
    context.setDefaultTimeout(60_000);
    const page = await context.newPage();
    const faults = [];
    page.on('pageerror', (error) => faults.push(error.message));
    page.on('console', (message) => message.type() === 'error' && faults.push(message.text()));
    page.on(
      'request',
      (request) => /^(file|data):/.test(request.url()) || faults.push(request.url()),
    );
    try {
      await body(page);
    } finally {
      await context.close();
    }
    assert.deepEqual(faults, []);
  });
}

export async function open(page, url) {
  await page.goto(url);
  await page.waitForSelector('svg.rk-ready');
}

// What is on screen, from the root outwards and then from the left.
export function frames(page) {
  return page.$$eval('#frames > *', (elements) =>
    elements.map((frame) => {
      const box = frame.querySelector('rect').getBoundingClientRect();
      const title = frame.querySelector('title').textContent;
      return {
        title,
        x: box.x,
        y: box.y,
        width: box.width,
        height: box.height,
        name: title.replace(/ \([\d,.]+ .*$/, ''),
        label: frame.querySelector('text').textContent,
        fill: frame.querySelector('rect').getAttribute('fill'),
      };
    }),
  );
}

export const names = async (page) => (await frames(page)).map(({ name }) => name);
export const frame = async (page, name) =>
  (await frames(page)).find((found) => found.name === name);

// Scrolling and resizing take effect with the next frames that are painted.
export const painted = (page) =>
  page.evaluate(
    () => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))),
  );

export async function hover(page, name) {
  const { x, y, width, height } = await frame(page, name);
  await page.mouse.move(x + width / 2, y + height / 2);
}

export async function click(page, name, options) {
  await hover(page, name);
  await page.mouse.down(options);
  await page.mouse.up(options);
}

export function assertNear(actual, expected, slack = 1) {
  assert.ok(Math.abs(actual - expected) <= slack, `${actual} is not near ${expected}`);
}

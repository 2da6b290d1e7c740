// A real browser, on pictures that the program has just drawn.
import assert from 'node:assert/strict';
import path from 'node:path';
import { after, before, test } from 'node:test';
import { pathToFileURL } from 'node:url';

import { folder, rekindle } from '../support.js';
import { isFirefox, launchBrowser } from './launch.js';

let browser;
before(async () => (browser = await launchBrowser()));
after(() => browser?.close());

// Draws the input, and gives the file's URL.
export function draw(input, args = [], name = 'picture.svg', files = {}) {
  const cwd = folder(files);
  rekindle([...args, '-o', name], { input, cwd });
  return pathToFileURL(path.join(cwd, name)).href;
}

// Firefox has touch, but lays pages out as a desktop does.
export const PHONE = { width: 390, height: 700, hasTouch: true, isMobile: !isFirefox };

// A test with a page of its own, which must log no error and fetch nothing but files.
export function pageTest(name, steps, viewport = { width: 1000, height: 700 }) {
  test(name, async () => {
    const page = await browser.newPage();
    const faults = [];
    page.setDefaultTimeout(120_000);
    page.on('pageerror', (error) => faults.push(error.message));
    page.on('console', (message) => message.type() === 'error' && faults.push(message.text()));
    page.on(
      'request',
      (request) => /^(file|data|about):/.test(request.url()) || faults.push(request.url()),
    );
    try {
      await page.setViewport(viewport);
      await steps(page);
    } finally {
      await page.close();
    }
    assert.deepEqual(faults, []);
  });
}

export async function open(page, url) {
  await page.goto(url);
  await ready(page);
}

export async function ready(page) {
  await page.waitForFunction(() => document.querySelector('svg.rk-ready'));
  await painted(page);
}

// The viewer has written the URL by the time that an action returns, but the driver may lag.
export const urlOf = (page) => page.evaluate(() => location.href);
export const text = (page, selector) => page.$eval(selector, (found) => found.textContent);
export const texts = (page, selector) =>
  page.$$eval(selector, (all) => all.map((found) => found.textContent));

export const boxOf = (page, selector) =>
  page.$eval(selector, (found) => found.getBoundingClientRect().toJSON());
export const isShown = async (page, selector) => (await boxOf(page, selector)).width > 0;
export const middleOf = ({ x, y, width, height }) => [x + width / 2, y + height / 2];
export const isInWindow = ({ y, height }) => height > 0 && y >= 0 && y + height <= 700;

export async function clickOn(page, selector) {
  await page.mouse.click(...middleOf(await boxOf(page, selector)));
  await painted(page);
}

// Clicks the button that has exactly this text, apart from the name of its key.
export async function clickButton(page, words) {
  const box = await page.evaluate((wanted) => {
    const button = [...document.querySelectorAll('button')].find(
      (each) => each.lastChild.textContent === wanted,
    );
    button.scrollIntoView({ block: 'nearest' });
    return button.getBoundingClientRect().toJSON();
  }, words);
  await painted(page);
  await page.mouse.click(...middleOf(box));
  await painted(page);
}

export async function press(page, ...keys) {
  for (const key of keys) await page.keyboard.press(key);
  await painted(page);
}

// Types over whatever the search bar has.
export async function search(page, pattern) {
  await page.$eval('#rk-input', (input) => input.blur());
  await press(page, '/');
  await page.keyboard.type(pattern);
}

// The card's values by their headings, and its title as `name`.
export const card = (page) =>
  page.$eval('#rk-card', (box) => ({
    name: box.hidden ? null : box.firstChild.textContent,
    ...Object.fromEntries(
      [...box.querySelectorAll('dt')].map((dt) => [dt.textContent, dt.nextSibling.textContent]),
    ),
  }));

// Each row of the table as its cells by their headings, without the shares.
export const tableRows = (page) =>
  page.$eval('#rk-table', ({ tHead, tBodies }) =>
    [...tBodies[0].rows].map(({ cells }) =>
      Object.fromEntries(
        [...cells].map((cell, i) => [
          tHead.rows[0].cells[i].textContent,
          cell.firstChild.textContent,
        ]),
      ),
    ),
  );

export const chain = (prefix, length) => Array.from({ length }, (_, i) => prefix + i).join(';');

// A Chrome trace of calls, each given as its thread, start, length in microseconds, and name.
export const trace = (calls) =>
  JSON.stringify(calls.map(([tid, ts, dur, name]) => ({ ph: 'X', pid: 1, tid, ts, dur, name })));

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
  await page.mouse.move(...middleOf(await frame(page, name)));
}

export async function click(page, name, options) {
  await hover(page, name);
  await page.mouse.down(options);
  await page.mouse.up(options);
  await painted(page);
}

export function assertNear(actual, expected, slack = 1) {
  assert.ok(Math.abs(actual - expected) <= slack, `${actual} is not near ${expected}`);
}

// What a key puts on the clipboard. Browsers differ in who may read the real one.
export async function copied(page, key) {
  await page.evaluate(() => {
    navigator.clipboard.writeText = async (words) => (window.copied = words);
  });
  await press(page, key);
  return page.evaluate(() => window.copied);
}

// Threads, calls and times in a chart, at every zoom.
import assert from 'node:assert/strict';

import {
  assertNear,
  boxOf,
  card,
  click,
  clickOn,
  draw,
  frame,
  frames,
  hover,
  isInWindow,
  open,
  pageTest,
  painted,
  press,
  text,
  texts,
  trace,
} from './browser.js';

const nested = (thread, start, length, depth) =>
  Array.from({ length: depth }, (_, i) => [thread, start + i, length - 2 * i, `t${thread}d${i}`]);
const chart = (calls, ...args) => draw(trace(calls), ['--flamechart', ...args]);
const laneTops = (page) =>
  page.$$eval('#lanes .rk-divider', (all) => all.map((line) => line.getBoundingClientRect().y));

pageTest('threads are lanes on one axis, with their names, spans and busy times', async (page) => {
  await open(
    page,
    chart([
      [1, 0, 40, 'first'],
      [1, 60, 40, 'second'],
      [2, 25, 50, 'other'],
    ]),
  );
  const [second, other] = [await frame(page, 'second'), await frame(page, 'other')];
  assertNear(second.x, 10 + 980 * 0.6);
  assertNear(other.x, 10 + 980 * 0.25);
  assert.deepEqual(await texts(page, '#lanes text'), [
    'thread 1 · busy 80 µs of 100 µs',
    'thread 2 · busy 50 µs of 50 µs',
  ]);
  await page.mouse.move(500, (await boxOf(page, '#lanes text')).y + 5);
  assert.equal((await card(page)).Busy, '80 µs, 80.0% of its length');
  await hover(page, 'all');
  assert.deepEqual([(await card(page)).Length, (await card(page)).Busy], ['100 µs', '130 µs']);
});

for (const args of [[], ['--inverted']]) {
  pageTest(`${args}: lanes keep their heights and places under zooms and pans`, async (page) => {
    const calls = [
      ...nested(1, 0, 900, 28),
      ...nested(2, 9000, 900, 28),
      ...nested(3, 5000, 100, 9),
    ];
    await open(page, chart([...calls, [4, 0, 10_000, 'steady']], ...args));
    await page.evaluate(() => scrollTo(0, 250));
    await painted(page);
    const tops = await laneTops(page);
    for (const key of ['+', '-', '+', '+', '+', '+', ']', '[', '[', 'Escape']) {
      await press(page, key);
      assert.deepEqual(await laneTops(page), tops, key);
    }
    await click(page, 't2d9');
    assert.deepEqual(await laneTops(page), tops);
  });

  pageTest(`${args}: a lane's name stays in the window with any part of the lane`, async (page) => {
    await open(page, chart(nested(1, 0, 9000, 100), '--height', '17', ...args));
    await page.evaluate(() => scrollTo(0, 500));
    await painted(page);
    assert.ok(isInWindow(await boxOf(page, '#lanes text')));
  });
}

pageTest('a lane that is too deep for its room opens, by its name or by a zoom', async (page) => {
  const url = chart(nested(1, 0, 9000, 100));
  const fullFrames = async () => (await frames(page)).filter(({ height }) => height > 15).length;
  await open(page, url);
  assert.match(await text(page, '#lanes text'), /rows flat; click to open$/);
  await clickOn(page, '#lanes text');
  assert.equal(await fullFrames(), 101);
  await open(page, url);
  await click(page, 't1d3');
  assert.equal(await fullFrames(), 101);
});

pageTest('of very many threads the busiest show, and a key shows all', async (page) => {
  await open(page, chart(Array.from({ length: 40 }, (_, i) => [i + 1, 0, 100 + i, 'work'])));
  assert.equal((await laneTops(page)).length, 32);
  assert.match(await text(page, '#shortened'), /8 threads left out/);
  await press(page, 'a');
  assert.equal((await laneTops(page)).length, 40);
});

pageTest('neighbouring calls are plainly two at every zoom', async (page) => {
  await open(page, draw('m;bake 10\n'.repeat(4000), ['--flamechart']));
  assert.deepEqual(await texts(page, '#marks text'), ['bake ×4,000']);
  assert.ok((await boxOf(page, '#silhouette [fill="url(#comb)"]')).width > 900);
  await press(page, '+', '+', '+');
  assert.equal((await texts(page, '#silhouette [fill^="rgb"]:not([d=""])')).length, 2);
  await press(page, '+', '+', '+');
  const fills = (await frames(page)).filter(({ name }) => name === 'bake').map(({ fill }) => fill);
  assert.ok(fills.length > 50 && fills.every((fill, i) => fill !== fills[i + 1]));
});

pageTest('a call that is drawn in parts is marked and told as one', async (page) => {
  await open(
    page,
    chart([
      [1, 0, 600, 'first'],
      [1, 400, 500, 'crossing'],
    ]),
  );
  await hover(page, 'crossing');
  const parts = Object.entries(await card(page)).find(([heading]) => heading.startsWith('Part'));
  assert.match(
    parts.join(' '),
    /^Part \d of 2 of one call: start 400 µs, end 900 µs, length 500 µs$/,
  );
  assertNear((await boxOf(page, '#marks path')).width, (980 * 500) / 900);
});

pageTest("times are in the ruler's unit, and never in minutes or hours", async (page) => {
  await open(
    page,
    chart([
      [1, 0, 3e6, 'early'],
      [1, 4000e6, 125.4e6, 'late'],
    ]),
  );
  await hover(page, 'late');
  const { Start, End, Length } = await card(page);
  assert.deepEqual([Start, End, Length], ['4,000 s', '4,125.4 s', '125.4 s']);
});

pageTest('deep in a long recording, the ruler has one offset and short ticks', async (page) => {
  await open(page, `${chart([[1, 0, 4200e6, 'long']])}?t=4100500000_4100500800`);
  assert.deepEqual((await texts(page, '#ruler text')).slice(0, 3), [
    '4,100.5 s',
    '+100 µs',
    '+200 µs',
  ]);
  const boxes = await page.$$eval('#ruler text', (all) =>
    all.map((tick) => tick.getBoundingClientRect().toJSON()),
  );
  assert.ok(boxes.every((box, i) => !i || boxes[i - 1].right < box.left));
});

pageTest('"Of the zoomed frame" is only for frames inside it', async (page) => {
  await open(
    page,
    chart([
      [1, 0, 100, 'outer'],
      [1, 10, 25, 'inner'],
      [2, 20, 50, 'other'],
      [2, 500, 9, 'z'],
    ]),
  );
  await click(page, 'outer');
  for (const [name, expected] of [
    ['inner', '25.00%'],
    ['other', undefined],
    ['outer', undefined],
  ]) {
    await hover(page, name);
    assert.equal((await card(page))['Of the zoomed frame'], expected);
  }
});

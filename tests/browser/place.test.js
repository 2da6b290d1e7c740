// The user keeps their place: in the window, in the tree, and in the URL.
import assert from 'node:assert/strict';

import {
  assertNear,
  click,
  draw,
  frame,
  hover,
  names,
  open,
  pageTest,
  painted,
} from './browser.js';

const chain = (prefix, length) => Array.from({ length }, (_, i) => prefix + i).join(';');
const isInWindow = ({ y, height }) => y >= 0 && y + height <= 700;

pageTest('a page scrolls from its frames to its table, with the pointer on them', async (page) => {
  await open(page, draw(`${chain('f', 60)} 1\n`, [], 'page.html'));
  await page.mouse.move(400, 500);
  await painted(page);
  const start = await page.evaluate(() => scrollY);
  for (let step = 1; step <= 3; step++) {
    await page.evaluate(() => scrollBy(0, 100));
    await painted(page);
    assert.equal(await page.evaluate(() => scrollY), start + 100 * step);
  }
});

for (const args of [[], ['--inverted']]) {
  pageTest(`${args}: a zoom to a deep, flat frame brings it into the window`, async (page) => {
    await open(page, draw(`${chain('f', 100)};goal;${chain('g', 50)} 2\nrest 98\n`, args));
    await page.keyboard.press('/');
    await page.keyboard.type('goal\n');
    const { x, y } = await page.locator('#selection').boundingBox();
    await page.mouse.click(x + 10, y + 2.5);
    assertNear((await frame(page, 'goal')).width, 980);
    for (const name of ['goal', 'g9']) assert.ok(isInWindow(await frame(page, name)));
    await page.waitForURL(/z=/);
    await open(page, page.url());
    assert.ok(isInWindow(await frame(page, 'goal')));
    await page.click('#unzoom');
    assert.ok(isInWindow(await frame(page, 'all')));
  });
}

for (const args of [[], ['--no-embed']]) {
  pageTest(`${args}: hiding and ordering keep the zoom`, async (page) => {
    await open(page, draw('m;wrap;p;a 1\nm;wrap;p;b 2\nm;other 7\n', args));
    await click(page, 'p');
    await page.keyboard.press('o');
    assert.deepEqual(await names(page), ['all', 'm', 'wrap', 'p', 'b', 'a']);
    await hover(page, 'wrap');
    await page.keyboard.press('h');
    assert.deepEqual(await names(page), ['all', 'm', 'p', 'b', 'a']);
    await page.goBack();
    await page.waitForSelector('#frames > g:has-text("wrap")');
    assertNear((await frame(page, 'p')).width, 980);
  });
}

pageTest('a chart keeps its times when a function is hidden, but not in a focus', async (page) => {
  await open(page, draw('m;a 70\nm;p;x 10\nm;p;y 20\n', ['--flamechart']));
  await click(page, 'p');
  await hover(page, 'm');
  await page.keyboard.press('h');
  assert.deepEqual(await names(page), ['all', 'p', 'x', 'y']);
  await hover(page, 'p');
  await page.keyboard.press('f');
  assert.equal(await page.textContent('#unzoom'), 'Reset View');
});

pageTest('a long pan is one step, and the URL has where it ended', async (page) => {
  await open(page, draw('a 100000\n', ['--flamechart']));
  await page.keyboard.press('+');
  const writes = await page.evaluate(() => {
    let count = 0;
    const replace = history.replaceState.bind(history);
    history.replaceState = (...args) => replace(...args, count++);
    for (let i = 0; i < 300; i++)
      dispatchEvent(new KeyboardEvent('keydown', { key: '][]'[i % 3] }));
    return count;
  });
  assert.equal(writes, 0);
  await page.waitForURL(/t=50000_100000$/);
  await page.goBack();
  await page.waitForSelector('#unzoom', { state: 'hidden' });
});

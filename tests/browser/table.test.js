// Getting from the picture to the table of functions, and back.
import assert from 'node:assert/strict';

import {
  assertNear,
  boxOf,
  card,
  chain,
  click,
  clickButton,
  clickOn,
  draw,
  frame,
  isInWindow,
  isShown,
  open,
  pageTest,
  painted,
  press,
  text,
} from './browser.js';

const WIDE = Array.from({ length: 120 }, (_, i) => `main;left;leaf${i} ${200 - i}\n`).join('');
const url = draw(`${WIDE}main;right;${chain('f', 60)} 9000\n`, ['--height', '17'], 'p.html');
const focused = (page) => page.evaluate(() => document.activeElement.textContent);

pageTest('the page shows that a table lies below, whose headings stay in sight', async (page) => {
  await open(page, url);
  assert.ok(isInWindow(await boxOf(page, '#rk-to-table')));
  await clickOn(page, '#rk-to-table');
  assert.equal(await isShown(page, '#rk-to-table'), false);
  await page.evaluate(() => scrollBy(0, 900));
  await painted(page);
  assert.ok(isInWindow(await boxOf(page, '#rk-table thead')));
});

pageTest(
  'a row brings its frames into view, or says that they are outside the zoom',
  async (page) => {
    await open(page, url);
    await clickButton(page, 'f59');
    assert.ok(isInWindow(await frame(page, 'f59')));
    await page.evaluate(() =>
      document.querySelector('#frames rect').scrollIntoView({ block: 'center' }),
    );
    await click(page, 'left');
    await clickButton(page, 'f58');
    assert.match(await text(page, '#rk-status'), /f58 lie outside the zoom/);
    assert.ok(isInWindow(await boxOf(page, '#rk-status')));
    assertNear((await frame(page, 'left')).width, (await frame(page, 'all')).width);
  },
);

pageTest('arrows stay in the table, and Enter on a row keeps the focus', async (page) => {
  await open(page, url);
  await press(page, 't', 'ArrowDown', 'ArrowDown', 'ArrowUp', 'ArrowRight');
  assert.equal(await focused(page), 'leaf0');
  assert.ok(isInWindow(await boxOf(page, '#rk-table :focus')));
  await press(page, 'Enter');
  assert.deepEqual([await focused(page), (await card(page)).name], ['leaf0', 'leaf0']);
  await press(page, 'ArrowDown');
  assert.equal(await focused(page), 'leaf1');
  assert.ok(isInWindow(await boxOf(page, '#rk-table :focus')));
});

// A phone: a narrow window, and a finger for a pointer.
import assert from 'node:assert/strict';

import {
  PHONE,
  assertNear,
  boxOf,
  card,
  draw,
  frame,
  isShown,
  middleOf,
  names,
  open,
  pageTest,
  painted,
  text,
} from './browser.js';
import { isFirefox } from './launch.js';

const PROFILE = 'main;kiln::oven::Rack::slide(int, long);lex 3000\nmain;draw;fill 5000\n';
const phoneTest = (name, steps) => pageTest(name, steps, PHONE);

async function tap(page, box) {
  await page.touchscreen.tap(...middleOf(await box));
  await painted(page);
}

for (const ending of ['svg', 'html']) {
  const url = draw(PROFILE, [], `p.${ending}`);

  phoneTest(`${ending}: the picture fills the screen at its full size`, async (page) => {
    await open(page, url);
    assertNear((await frame(page, 'all')).width, 370);
    assert.deepEqual(await page.evaluate(() => [innerWidth, visualViewport.scale]), [390, 1]);
  });

  phoneTest(`${ending}: a tap shows a frame's weight, and a second one zooms`, async (page) => {
    await open(page, url);
    await tap(page, frame(page, 'draw'));
    assert.equal((await card(page)).Total, '5,000 samples · 62.50% of all');
    assert.ok((await boxOf(page, '#rk-card')).right <= 390);
    await tap(page, frame(page, 'draw'));
    assertNear((await frame(page, 'draw')).width, 370);
  });

  // Firefox's touch leaves a style sheet thinking that there is a mouse.
  if (isFirefox) continue;
  phoneTest(`${ending}: buttons are large enough for a finger, and do their jobs`, async (page) => {
    await open(page, `${url}?z=2`);
    await tap(page, boxOf(page, '#rk-search'));
    await page.keyboard.type('fill');
    assert.match(await text(page, '#rk-count'), /^Matched: 62\.5%/);
    const buttons = await page.$$eval('button', (all) =>
      all.map((each) => each.getBoundingClientRect().toJSON()),
    );
    const shown = buttons.filter(({ width }) => width);
    assert.ok(shown.length >= 7);
    for (const { width, height, right } of shown)
      assert.ok(width >= 44 && height >= 44 && right <= 390);
    await tap(page, boxOf(page, '#rk-close'));
    await tap(page, boxOf(page, '#rk-reset'));
    assert.ok((await names(page)).includes('lex'));
    await tap(page, boxOf(page, '#rk-menu'));
    assert.ok(await isShown(page, '#rk-panel'));
  });
}

phoneTest("the table's names are on the screen", async (page) => {
  await open(
    page,
    draw('', ['diff', 'a', 'b'], 'p.html', { a: PROFILE, b: `${PROFILE}main 900\n` }),
  );
  const cells = await page.$$eval('#rk-table td', (all) =>
    all.map((cell) => cell.getBoundingClientRect().toJSON()),
  );
  assert.ok(cells.length && cells.every(({ left, right }) => left >= 0 && right <= 390));
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 390);
});

phoneTest('a finger drags a chart in time', async (page) => {
  await open(page, `${draw('a;b 100\na;c 100\n', ['--flamechart'])}?t=0_100`);
  const [, y] = middleOf(await frame(page, 'a'));
  await page.touchscreen.touchStart(340, y);
  for (const x of [300, 200, 100]) await page.touchscreen.touchMove(x, y);
  await page.touchscreen.touchEnd();
  await page.waitForFunction(() => document.querySelector('#frames').children.length === 4);
});

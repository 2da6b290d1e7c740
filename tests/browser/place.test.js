// The user keeps their place: in the window, in the tree, and in the URL.
import assert from 'node:assert/strict';

import {
  assertNear,
  boxOf,
  card,
  chain,
  click,
  clickOn,
  draw,
  frame,
  frames,
  hover,
  isInWindow,
  isShown,
  middleOf,
  names,
  open,
  pageTest,
  painted,
  press,
  search,
  text,
  urlOf,
} from './browser.js';

pageTest('a page scrolls from its frames to its table, with the pointer on them', async (page) => {
  await open(page, draw(`${chain('f', 60)} 1\n`, ['--height', '17'], 'page.html'));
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
    await search(page, 'goal');
    await press(page, 'Enter');
    await page.mouse.click(...middleOf(await boxOf(page, '#selection')));
    await painted(page);
    assertNear((await frame(page, 'goal')).width, (await frame(page, 'all')).width);
    for (const name of ['goal', 'g9']) assert.ok(isInWindow(await frame(page, name)));
    await open(page, await urlOf(page));
    assert.ok(isInWindow(await frame(page, 'goal')));
    await clickOn(page, '#unzoom');
    assert.ok(isInWindow(await frame(page, 'all')));
  });
}

for (const args of [[], ['--no-embed']]) {
  pageTest(`${args}: hiding and ordering keep the zoom`, async (page) => {
    await open(page, draw('m;wrap;p;a 1\nm;wrap;p;b 2\nm;other 7\n', args));
    await click(page, 'p');
    await press(page, 'o');
    assert.deepEqual(await names(page), ['all', 'm', 'wrap', 'p', 'b', 'a']);
    await hover(page, 'wrap');
    await press(page, 'h');
    assert.deepEqual(await names(page), ['all', 'm', 'p', 'b', 'a']);
    await page.evaluate(() => history.back());
    await page.waitForFunction(() =>
      document.querySelector('#frames').textContent.includes('wrap'),
    );
    assertNear((await frame(page, 'p')).width, 980);
  });
}

pageTest('a chart keeps its times when a function is hidden, but not in a focus', async (page) => {
  await open(page, draw('m;a 70\nm;p;x 10\nm;p;y 20\n', ['--flamechart']));
  await click(page, 'p');
  await hover(page, 'm');
  await press(page, 'h');
  assert.deepEqual(await names(page), ['all', 'p', 'x', 'y']);
  await hover(page, 'p');
  await press(page, 'f');
  assert.equal(await text(page, '#unzoom'), 'Reset View');
});

pageTest('a long pan is one step, and the URL has where it ended', async (page) => {
  await open(page, draw('a 100000\n', ['--flamechart']));
  await press(page, '+');
  const writes = await page.evaluate(() => {
    let count = 0;
    const replace = history.replaceState.bind(history);
    history.replaceState = (...args) => replace(...args, count++);
    for (let i = 0; i < 300; i++)
      dispatchEvent(new KeyboardEvent('keydown', { key: '][]'[i % 3] }));
    return count;
  });
  assert.equal(writes, 0);
  await page.waitForFunction(() => location.search === '?t=50000_100000');
  await page.evaluate(() => history.back());
  await page.waitForFunction(() => document.querySelector('#unzoom').style.display === 'none');
});

const TALL = [`${chain('f', 90)} 1\n`, ['--height', '17']];

pageTest(
  'after a scroll, the card and the keys act on the frame under the pointer',
  async (page) => {
    await open(page, draw(...TALL));
    await hover(page, 'f20');
    await page.evaluate(() => scrollBy(0, -170));
    await painted(page);
    assert.equal((await card(page)).name, 'f30');
    await press(page, 'f');
    assert.equal(await text(page, '#details'), 'Callees of f30');
  },
);

pageTest('after a focus, the keys act on that function', async (page) => {
  await open(page, draw('m;p;x;y 1\n'));
  await hover(page, 'x');
  await press(page, 'f', 'c');
  assert.deepEqual(await names(page), ['all', 'x', 'p', 'm']);
});

for (const ending of ['svg', 'html']) {
  pageTest(`${ending}: an icicle says in the window what it shows`, async (page) => {
    await open(page, `${draw(TALL[0], [...TALL[1], '--inverted'], `p.${ending}`)}?focus=f3`);
    assert.equal(await text(page, '#rk-status'), 'Callees of f3');
    assert.ok(isInWindow(await boxOf(page, '#rk-status')));
  });
}

pageTest('arrows move through the help, and leave it open', async (page) => {
  await open(page, draw('m;a 1\n'));
  await press(page, '?', 'ArrowDown', 'ArrowDown', 'ArrowLeft');
  assert.ok(await isShown(page, '#rk-panel'));
  assert.match(await text(page, '#rk-panel :focus'), /Reset the zoom/);
});

pageTest('a zoom shows every frame that the picture shortened', async (page) => {
  await open(page, draw(`m;${'a;b;'.repeat(100)}${chain('g', 90)} 9\nm;z 1\n`));
  await page.evaluate(() => scrollTo(0, 1e6));
  assert.match((await frame(page, 'a')).label, /^a → b ×100/);
  assert.match(await text(page, '#shortened'), /1 band of recursion; \d+ rows drawn flat/);
  await click(page, 'a');
  const drawn = await frames(page);
  assert.equal(drawn.filter(({ height, label }) => height > 15 && label).length, 292);
  assert.equal(await text(page, '#shortened'), '');
  await press(page, 'Escape', 'e');
  assert.equal((await frames(page)).length, 293);
});

pageTest("a signed link's own parameters stay as they are spelled", async (page) => {
  await open(page, `${draw('m;a b 1\n')}?sig=a+b%2Bc~&s=a%20b`);
  await click(page, 'm');
  assert.match(await urlOf(page), /\?sig=a\+b%2Bc~&z=1&s=a%20b$/);
});

pageTest('in a very tall zoom, the frames near the window have their labels', async (page) => {
  await open(page, `${draw(`m;${'a;'.repeat(5000)}end 1\n`, ['--inverted'])}?z=2`);
  assert.ok((await frames(page)).length < 1000);
  await page.evaluate(() => scrollTo(0, 1e6));
  await painted(page);
  assert.ok(isInWindow(await frame(page, 'end')));
});

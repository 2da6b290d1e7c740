import assert from 'node:assert/strict';
import path from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';

import { folder, framesOf, read, rekindle } from '../support.js';
import {
  assertNear,
  boxOf,
  click,
  clickButton,
  clickOn,
  copied,
  draw,
  frame,
  frames,
  hover,
  isShown,
  middleOf,
  names,
  open,
  pageTest,
  painted,
  press,
  ready,
  search,
  text,
  texts,
  urlOf,
} from './browser.js';

const PROFILE = `main;parse;lex 3000
main;parse;parse;lex 1000
main;parse 1000
main;draw;lex 1000
main;draw;fill 3960
main;draw;small;tiny;speck 1
main;draw;small 39
`;
const CUT = 'main;a;b;c;d;e;f 30\nmain;z 10\n[truncated];b;c;d;e;f;g 60\n';
const MATCH = 'rgb(230,0,230)';

for (const ending of ['svg', 'html']) {
  const url = draw(PROFILE, [], `picture.${ending}`);

  pageTest(`${ending}: fills the window and follows a resize`, async (page) => {
    await open(page, url);
    assertNear((await frame(page, 'all')).width, 980);
    await page.setViewport({ width: 1500, height: 700 });
    await page.waitForFunction(
      () => document.querySelector('#frames rect').getAttribute('width') === '1480',
    );
    assertNear((await frame(page, 'parse')).width, 740);
  });

  pageTest(`${ending}: zooming reveals any frame, and the URL and Back keep up`, async (page) => {
    await open(page, url);
    assert.ok(!(await names(page)).includes('speck'));
    await click(page, 'small');
    assertNear((await frame(page, 'speck')).width, 980 / 40);
    await click(page, 'speck');
    assert.deepEqual(await names(page), ['all', 'main', 'draw', 'small', 'tiny', 'speck']);
    await open(page, await urlOf(page));
    assertNear((await frame(page, 'speck')).width, 980);
    await page.evaluate(() => history.back());
    await page.waitForFunction(
      () => document.querySelector('#frames > :last-child rect').getAttribute('width') === '24.5',
    );
    await clickOn(page, '#unzoom');
    assertNear((await frame(page, 'parse')).width, 490);
  });

  pageTest(`${ending}: hover gives own and total weight, and both shares`, async (page) => {
    await open(page, url);
    await click(page, 'draw');
    await hover(page, 'small');
    assert.equal(
      await text(page, '#rk-card'),
      'smallTotal40 samples · 0.40% of allOwn39 samples · 0.39% of allOf the zoomed frame0.80%',
    );
    assert.equal(await text(page, '#details'), 'Function: small (40 samples, 0.40%)');
  });

  pageTest(
    `${ending}: search follows the typing, counts recursion once, and sees narrow frames`,
    async (page) => {
      await open(page, url);
      await clickOn(page, '#search');
      await page.keyboard.type('par');
      assert.equal(await text(page, '#matched'), 'Matched: 50.0%');
      assert.deepEqual(
        (await frames(page)).filter(({ fill }) => fill === MATCH).map(({ name }) => name),
        ['parse', 'parse'],
      );
      await search(page, '^(LEX|SPECK)$');
      assert.equal(await text(page, '#rk-count'), 'Matched: 0.0% · 0 places');
      await clickOn(page, '#rk-case');
      assert.equal(await text(page, '#rk-count'), 'Matched: 50.0% · 4 places');
      await clickOn(page, '#rk-next');
      assert.match(await text(page, '#rk-card'), /^lexTotal1,000 samples/);
      await clickOn(page, '#rk-next');
      assertNear((await frame(page, 'speck')).width, 980);
      await clickOn(page, '#rk-previous');
      assert.match(await text(page, '#rk-card'), /^lex/);
      await clickOn(page, '#rk-close');
      assert.equal(await text(page, '#matched'), '');
    },
  );
}

pageTest('without its script the static picture stands, and has no controls', async (page) => {
  const svg = read(fileURLToPath(draw(PROFILE))).replace(/<script>.*<\/script>/s, '');
  await page.goto(pathToFileURL(path.join(folder({ 'p.svg': svg }), 'p.svg')).href);
  assertNear((await boxOf(page, '#frames rect')).width, 1180);
  assert.equal(
    await page.$eval('#search', (found) => getComputedStyle(found).visibility),
    'hidden',
  );
});

pageTest('focus merges callees or callers, and hiding lifts callees', async (page) => {
  await open(page, draw(PROFILE));
  await hover(page, 'parse');
  await press(page, 'f');
  assert.deepEqual(await names(page), ['all', 'parse', 'lex', 'parse', 'lex']);
  await press(page, 'Escape');
  await click(page, 'lex', { button: 'right' });
  await clickButton(page, 'Focus: all its callers');
  const titles = (await frames(page)).map(({ title }) => title);
  assert.deepEqual(titles.slice(1, 4), [
    'lex (5,000 samples, 50.00%)',
    'draw (1,000 samples, 10.00%)',
    'parse (4,000 samples, 40.00%)',
  ]);
  await clickOn(page, '#unzoom');
  await hover(page, 'draw');
  await press(page, 'h');
  await open(page, await urlOf(page));
  assert.deepEqual((await names(page)).slice(0, 6), [
    'all',
    'main',
    'fill',
    'lex',
    'parse',
    'small',
  ]);
});

pageTest('order, flip and dark mode', async (page) => {
  await open(page, draw('main;a 1\nmain;b 3\n'));
  await press(page, 'o');
  assert.ok((await frame(page, 'b')).x < (await frame(page, 'a')).x);
  assert.ok((await frame(page, 'a')).y < (await frame(page, 'main')).y);
  await press(page, 'v');
  assert.ok((await frame(page, 'a')).y > (await frame(page, 'main')).y);
  await press(page, 'd');
  await open(page, await urlOf(page));
  assert.equal(
    await page.$eval('#canvas', (canvas) => getComputedStyle(canvas).fill),
    'rgb(23, 25, 30)',
  );
  assert.ok((await frame(page, 'a')).y > (await frame(page, 'main')).y);
});

pageTest('guesses are hatched and told, and can be taken away', async (page) => {
  await open(page, draw(CUT));
  const hatchedWidth = () =>
    page.$eval('#guesses path:last-child', (hatch) => hatch.getBBox().width);
  await hover(page, 'a');
  assert.match(await text(page, '#rk-card'), /Guessed66\.7% of it/);
  assert.ok((await hatchedWidth()) > 500);
  await press(page, 'r');
  assert.equal((await frame(page, '[truncated]')).title, '[truncated] (60 samples, 60.00%)');
  assert.equal(await hatchedWidth(), 0);
});

pageTest('the keyboard walks, zooms, copies and explains itself', async (page) => {
  await open(page, draw(PROFILE));
  for (const key of ['ArrowUp', 'ArrowUp', 'ArrowRight', 'ArrowUp']) await press(page, key);
  assert.match(await text(page, '#rk-card'), /^lexTotal3,000/);
  assert.equal(await copied(page, 'Y'), 'main;parse;lex');
  assert.equal(await copied(page, 'y'), 'lex');
  await press(page, 'ArrowDown');
  await press(page, 'Enter');
  assertNear((await frame(page, 'parse')).width, 980);
  await press(page, '?');
  assert.match(await text(page, '#rk-panel:not([hidden])'), /Copy its stack/);
  await press(page, 'Escape');
  assert.equal(await isShown(page, '#rk-panel'), false);
});

pageTest('long names lose their qualifiers first, and weights are in human units', async (page) => {
  await open(page, draw('cpu/nanoseconds\nkiln::oven::Rack::slide 124000000\nrest 1116000000\n'));
  assert.equal((await frame(page, 'kiln::oven::Rack::slide')).label, 'Rack::slide');
  assert.equal((await frame(page, 'all')).label, 'all · 1.24 s');
});

pageTest('a chart keeps two calls apart, has a ruler, and moves in time', async (page) => {
  await open(page, draw('a;b 100\na;b 100\na;c 200\n', ['--flamechart']));
  const ticks = () =>
    page.$$eval('#ruler text', (all) => all.map((tick) => parseInt(tick.textContent)));
  assert.deepEqual(await names(page), ['all', 'a', 'b', 'b', 'c']);
  assert.deepEqual((await ticks()).slice(0, 3), [0, 50, 100]);
  await press(page, '+');
  assert.deepEqual([await names(page), (await ticks())[0]], [['all', 'a', 'b', 'c'], 100]);
  await hover(page, 'b');
  await page.mouse.down();
  await page.mouse.move(990, 60, { steps: 3 });
  await page.mouse.up();
  assert.deepEqual([await names(page), (await ticks())[0]], [['all', 'a', 'b', 'b'], 0]);
  await page.keyboard.down('Control');
  await page.mouse.wheel({ deltaY: 600 });
  await page.keyboard.up('Control');
  await page.waitForFunction(() => document.querySelector('#frames').children.length === 5);
});

pageTest('the table sorts, and a row finds its frames', async (page) => {
  await open(page, draw(PROFILE, [], 'page.html'));
  const column = () =>
    page.$$eval('#rk-table td:last-child', (cells) => cells.map((cell) => cell.textContent));
  assert.deepEqual((await column()).slice(0, 3), ['lex', 'fill', 'parse']);
  await clickButton(page, 'Total');
  assert.deepEqual((await column()).slice(0, 4), ['main', 'draw', 'lex', 'parse']);
  assert.equal(
    await text(page, '#rk-table tbody tr:nth-child(4)'),
    '1,000 samples10.00%5,000 samples50.00%parse',
  );
  await clickButton(page, 'fill');
  assert.equal((await frame(page, 'fill')).fill, MATCH);
});

for (const [ending, ...args] of [['svg'], ['html'], ['svg', '--no-embed']]) {
  pageTest(`${ending} ${args}: names full of markup stay text`, async (page) => {
    const name = `</script><img src=x onerror="alert(1)">&amp ]]> 'é' <b>`;
    await open(
      page,
      draw(`main;${name} 9\nmain;x 1\n`, [...args, '--title', name], `picture.${ending}`),
    );
    await click(page, name);
    await page.mouse.move(500, (await frame(page, name)).y + 5);
    assert.equal(await text(page, '#rk-card strong'), name);
    assert.equal(await text(page, '#title'), name);
    assert.equal((await texts(page, 'img, b')).length, 0);
    assertNear((await frame(page, name)).width, 980);
  });
}

pageTest('it works inside an object', async (page) => {
  const top = folder({
    'page.html': '<!DOCTYPE html><object data="p.svg" style="width:800px;height:300px"></object>',
  });
  rekindle(['-o', 'p.svg'], { input: PROFILE, cwd: top });
  await page.goto(pathToFileURL(path.join(top, 'page.html')).href);
  const inner = await page.waitForFrame((each) => each !== page.mainFrame());
  await ready(inner);
  assertNear((await frame(inner, 'all')).width, 780);
  const [x, y] = middleOf(await frame(inner, 'fill'));
  const outer = await boxOf(page, 'object');
  await page.mouse.click(outer.x + x, outer.y + y);
  await painted(inner);
  assertNear((await frame(inner, 'fill')).width, 780);
});

for (const command of [['compat', 'flamegraph.pl'], ['render']]) {
  pageTest(`${command}: "?s=" searches, "?x=&y=" zooms, and links survive`, async (page) => {
    const url = draw(PROFILE, [...command, '--nameattr', 'links'], 'p.svg', {
      links: 'fill\thref=to.html\tclass=mine\n',
      'to.html': 'arrived',
    });
    const { x, y } = framesOf(read(fileURLToPath(url))).find(({ name }) => name === 'draw');
    await open(page, `${url}?s=lex&x=${x}&y=${y}`);
    assert.equal((await frame(page, 'lex')).fill, MATCH);
    assertNear((await frame(page, 'draw')).width, (await frame(page, 'all')).width);
    await Promise.all([
      page.waitForNavigation(),
      page.mouse.click(...middleOf(await boxOf(page, '#frames a.mine'))),
    ]);
    assert.equal(await text(page, 'body'), 'arrived');
  });
}

pageTest('a classic picture keeps its size, and zooms from its own frames', async (page) => {
  await open(page, draw(PROFILE, ['compat', 'flamegraph.pl']));
  const before = await frames(page);
  await click(page, 'draw');
  assertNear((await frame(page, 'fill')).width, (1180 * 3960) / 5000);
  await clickOn(page, '#unzoom');
  assert.deepEqual(await frames(page), before);
});

import assert from 'node:assert/strict';
import path from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';

import { example, folder, framesOf, read, rekindle } from '../support.js';
import { assertNear, click, draw, frame, frames, hover, names, open, pageTest } from './browser.js';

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
const text = (page, selector) => page.textContent(selector);

for (const ending of ['svg', 'html']) {
  const url = draw(PROFILE, [], `picture.${ending}`);

  pageTest(`${ending}: fills the window and follows a resize`, async (page) => {
    await open(page, url);
    assertNear((await frame(page, 'all')).width, 980);
    await page.setViewportSize({ width: 1500, height: 700 });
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
    await open(page, page.url());
    assertNear((await frame(page, 'speck')).width, 980);
    await page.goBack();
    await page.waitForFunction(
      () => document.querySelector('#frames > :last-child rect').getAttribute('width') === '24.5',
    );
    await page.click('#unzoom');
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
      await page.click('#search');
      await page.keyboard.type('par');
      assert.equal(await text(page, '#matched'), 'Matched: 50.0%');
      assert.deepEqual(
        (await frames(page)).filter(({ fill }) => fill === MATCH).map(({ name }) => name),
        ['parse', 'parse'],
      );
      await page.keyboard.type('(');
      assert.equal(await text(page, '#matched'), 'Matched: 0.0%');
      await page.fill('#rk-input', '^(LEX|SPECK)$');
      assert.equal(await text(page, '#rk-count'), 'Matched: 0.0% in 0 places');
      await page.click('#rk-case');
      assert.equal(await text(page, '#rk-count'), 'Matched: 50.0% in 4 places');
      await page.click('#rk-next');
      assert.match(await text(page, '#rk-card'), /^lexTotal1,000 samples/);
      await page.click('#rk-next');
      assertNear((await frame(page, 'speck')).width, 980);
      await page.click('#rk-previous');
      assert.match(await text(page, '#rk-card'), /^lex/);
      await page.click('#rk-close');
      assert.equal(await text(page, '#matched'), '');
    },
  );
}

pageTest(
  'with scripts off the static picture stands, without controls',
  async (page) => {
    await page.goto(draw(PROFILE));
    assertNear((await page.locator('#frames rect').first().boundingBox()).width, 1180);
    assert.equal(await page.isVisible('#search'), false);
  },
  { javaScriptEnabled: false },
);

pageTest('at the width of the file, the viewer draws what the file has', async (page) => {
  const url = draw('', [example('clang.perf.txt.gz')]);
  await page.setViewportSize({ width: 1200, height: 2000 });
  await open(page, url);
  const escaped = (words) =>
    words.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;');
  const isLarge = ({ width, height }) => width > 20.25 && height > 3;
  const all = framesOf(read(fileURLToPath(url)));
  const [drawn, written] = [(await frames(page)).filter(isLarge), all.filter(isLarge)];
  assert.deepEqual(
    drawn.map(({ name, fill, label, y }) => [escaped(name), fill, escaped(label), y]),
    written.map(({ name, fill, label, y }) => [name, fill, label, y]),
  );
  drawn.forEach(({ x }, i) => assertNear(x, written[i].x, 0.11));

  const small = all.findLast(({ height, width }) => height === 3 && width > 2);
  await page.mouse.click(small.x + small.width / 2, small.y + 1);
  assert.ok(
    (await frames(page)).some(({ name, width }) => escaped(name) === small.name && width === 1180),
  );
});

pageTest('focus merges callees or callers, and hiding lifts callees', async (page) => {
  await open(page, draw(PROFILE));
  await hover(page, 'parse');
  await page.keyboard.press('f');
  assert.deepEqual(await names(page), ['all', 'parse', 'lex', 'parse', 'lex']);
  await page.keyboard.press('Escape');
  await click(page, 'lex', { button: 'right' });
  await page.getByText('Focus: all its callers').click();
  const titles = (await frames(page)).map(({ title }) => title);
  assert.deepEqual(titles.slice(1, 4), [
    'lex (5,000 samples, 50.00%)',
    'draw (1,000 samples, 10.00%)',
    'parse (4,000 samples, 40.00%)',
  ]);
  await page.click('#unzoom');
  await hover(page, 'draw');
  await page.keyboard.press('h');
  await open(page, page.url());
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
  await page.keyboard.press('o');
  assert.ok((await frame(page, 'b')).x < (await frame(page, 'a')).x);
  assert.ok((await frame(page, 'a')).y < (await frame(page, 'main')).y);
  await page.keyboard.press('v');
  assert.ok((await frame(page, 'a')).y > (await frame(page, 'main')).y);
  await page.keyboard.press('d');
  await open(page, page.url());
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
  await page.keyboard.press('r');
  assert.equal((await frame(page, '[truncated]')).title, '[truncated] (60 samples, 60.00%)');
  assert.equal(await hatchedWidth(), 0);
});

pageTest(
  'the keyboard walks, zooms, copies and explains itself',
  async (page) => {
    await open(page, draw(PROFILE));
    for (const key of ['ArrowUp', 'ArrowUp', 'ArrowRight', 'ArrowUp'])
      await page.keyboard.press(key);
    assert.match(await text(page, '#rk-card'), /^lexTotal3,000/);
    await page.keyboard.press('Y');
    await page.waitForFunction(() =>
      document.querySelector('#details').textContent.startsWith('Copied'),
    );
    assert.equal(await page.evaluate(() => navigator.clipboard.readText()), 'main;parse;lex');
    await page.keyboard.press('y');
    await page.waitForFunction(
      () => document.querySelector('#details').textContent === 'Copied: lex',
    );
    assert.equal(await page.evaluate(() => navigator.clipboard.readText()), 'lex');
    await page.keyboard.press('ArrowDown');
    await page.keyboard.press('Enter');
    assertNear((await frame(page, 'parse')).width, 980);
    await page.keyboard.press('?');
    assert.ok(await page.getByText('Copy its stack').isVisible());
    await page.keyboard.press('Escape');
    assert.equal(await page.isVisible('#rk-panel'), false);
  },
  { permissions: ['clipboard-read', 'clipboard-write'] },
);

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
  await page.keyboard.press('+');
  assert.deepEqual([await names(page), (await ticks())[0]], [['all', 'a', 'b', 'c'], 100]);
  await hover(page, 'b');
  await page.mouse.down();
  await page.mouse.move(990, 60, { steps: 3 });
  await page.mouse.up();
  assert.deepEqual([await names(page), (await ticks())[0]], [['all', 'a', 'b', 'b'], 0]);
  await page.keyboard.down('Control');
  await page.mouse.wheel(0, 600);
  await page.waitForFunction(() => document.querySelector('#frames').children.length === 5);
});

pageTest('a trace has a lane for each thread, on one axis', async (page) => {
  const events = [
    [1, 0, 40, 'first'],
    [1, 60, 40, 'second'],
    [2, 25, 50, 'other'],
  ];
  await open(
    page,
    draw(
      JSON.stringify(
        events.map(([tid, ts, dur, name]) => ({ ph: 'X', pid: 1, tid, ts, dur, name })),
      ),
      ['--flamechart'],
    ),
  );
  const [second, other] = [await frame(page, 'second'), await frame(page, 'other')];
  assertNear(second.x, 10 + 980 * 0.6);
  assertNear(other.x, 10 + 980 * 0.25);
  assert.ok(other.y < second.y - second.height);
});

pageTest('a differential shows what vanished, and both changes', async (page) => {
  await open(
    page,
    draw('', ['diff', 'a', 'b'], 'd.svg', { a: 'm;old 50\nm;p;q 50\n', b: 'm;p;q 300\n' }),
  );
  assert.equal((await frame(page, 'old')).fill, 'rgb(74,148,240)');
  await hover(page, 'p');
  assert.match(
    await text(page, '#rk-card'),
    /Before50 samples · 50\.00% of allChangetotal \+50\.00 points · own 0\.00 points/,
  );
});

pageTest('the table sorts, and a row finds its frames', async (page) => {
  await open(page, draw(PROFILE, [], 'page.html'));
  const column = () =>
    page.$$eval('#rk-table td:last-child', (cells) => cells.map((cell) => cell.textContent));
  assert.deepEqual((await column()).slice(0, 3), ['lex', 'fill', 'parse']);
  await page.getByRole('button', { name: 'Total' }).click();
  assert.deepEqual((await column()).slice(0, 4), ['main', 'draw', 'lex', 'parse']);
  assert.equal(
    await text(page, '#rk-table tbody tr:nth-child(4)'),
    '1,000 samples10.00%5,000 samples50.00%parse',
  );
  await page.getByRole('button', { name: 'fill' }).click();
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
    assert.equal(await page.locator('img, b').count(), 0);
    assertNear((await frame(page, name)).width, 980);
  });
}

pageTest('it works inside an object', async (page) => {
  const top = folder({
    'page.html': '<!DOCTYPE html><object data="p.svg" style="width:800px;height:300px"></object>',
  });
  rekindle(['-o', 'p.svg'], { input: PROFILE, cwd: top });
  await page.goto(pathToFileURL(path.join(top, 'page.html')).href);
  const inner = page.frames()[1] ?? (await page.waitForEvent('frameattached'));
  await inner.waitForSelector('svg.rk-ready');
  assertNear((await frame(inner, 'all')).width, 780);
  await inner.locator('#frames > g', { hasText: 'fill' }).click();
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
    assert.equal(await text(page, '#matched'), 'Matched: 50.0%');
    assertNear((await frame(page, 'draw')).width, (await frame(page, 'all')).width);
    await page.click('#frames a.mine');
    assert.equal(await text(page, 'body'), 'arrived');
  });
}

pageTest('a classic picture keeps its size, and zooms from its own frames', async (page) => {
  await open(page, draw(PROFILE, ['compat', 'flamegraph.pl']));
  const before = await frames(page);
  await click(page, 'draw');
  assertNear((await frame(page, 'fill')).width, (1180 * 3960) / 5000);
  await page.click('#unzoom');
  assert.deepEqual(await frames(page), before);
});

// What the viewer draws around the frames, and that it agrees with the static picture.
import assert from 'node:assert/strict';
import { fileURLToPath } from 'node:url';

import { framesOf, read } from '../support.js';
import { draw, frame, frames, hover, open, pageTest, painted } from './browser.js';

const SIDES = { a: 'm;p;x 10\nm;q;x 10\nm;--;r 80\n', b: 'm;p;x 20\nm;q;x 20\nm;--;r 60\n' };
const texts = (page, selector) => page.locator(selector).allTextContents();
const boxOf = (page, selector) => page.locator(selector).boundingBox();

for (const [name, input, args] of [
  ['endings', 'send_all_the_segments.isra.0 1\nsrc/a_rather_long_name.cpp 1\nrest 8\n', []],
  ['a total', 'a 1\n', ['--total', '4', '--factor', '3']],
  ['a differential', '', ['diff', 'a', 'b']],
  ['shades by width', 'a;-;b 9\n[truncated];c 7\n', ['--colordiffusion', '--repair=off']],
]) {
  pageTest(`with ${name}, the viewer draws what the file has`, async (page) => {
    const url = draw(input, [...args, '--width', '1000'], 'p.svg', SIDES);
    await open(page, url);
    const looks = (all) => all.map(({ title, label }) => [title, label]).sort();
    const greys = (all) =>
      all
        .filter((box) => /^(all|-+|\[truncated\])$/.test(box.name))
        .map(({ fill }) => fill)
        .sort();
    const [drawn, written] = [await frames(page), framesOf(read(fileURLToPath(url)))];
    assert.deepEqual(looks(drawn), looks(written));
    assert.deepEqual(greys(drawn), greys(written));
  });
}

pageTest('frames shaded by width keep the hue of their rule', async (page) => {
  await open(page, draw('wide_[k] 9\nnarrow_[k] 1\n', ['--colordiffusion']));
  const levels = async (name) => (await frame(page, name)).fill.match(/\d+/g).map(Number);
  const [wide, narrow] = [await levels('wide'), await levels('narrow')];
  assert.ok(wide[2] > wide[0] && narrow[2] > narrow[0]);
  assert.ok(wide[1] < narrow[1]);
});

for (const [input, ticks] of [
  ['cpu/milliseconds\na 80000\n', ['0 s', '10 s', '20 s', '30 s', '40 s', '50 s', '60 s', '70 s']],
  ['space/bytes\na 1000000000\n', ['0 MiB', '200 MiB', '400 MiB', '600 MiB', '800 MiB']],
  ['a 0.75\n', ['0', '0.1', '0.2', '0.3', '0.4', '0.5', '0.6'].map((tick) => `${tick} samples`)],
]) {
  pageTest(`a ruler to ${ticks.at(-1)} is in round steps of one unit`, async (page) => {
    const file = draw(input, ['--flamechart', '--width', '1000']);
    const [ruler] = read(fileURLToPath(file)).match(/<g id="ruler".*?<\/g>/s);
    assert.deepEqual(ruler.match(/(?<=>)[^<]+(?=<\/text>)/g), ticks, 'without scripts');
    await open(page, file);
    assert.deepEqual(await texts(page, '#ruler text'), ticks);
  });
}

pageTest('the ruler of a tall chart stays in sight', async (page) => {
  await open(page, draw(`${'f;'.repeat(80)}g 100\n`, ['--flamechart']));
  await painted(page);
  assert.ok((await frame(page, 'g')).y < 0);
  assert.ok((await boxOf(page, '#ruler')).y > 0);
});

pageTest("a differential's legend follows the view", async (page) => {
  const files = { a: 'p;x 10\nq;x 10\nr 40\ns 40\n', b: 'p;x 20\nq;x 20\nr 30\ns 30\n' };
  await open(page, draw('', ['diff', 'a', 'b'], 'd.svg', files));
  const ends = async () => (await texts(page, '#legend text')).slice(0, 3);
  assert.deepEqual(await ends(), ['-10.00 points', 'no change', '+10.00 points']);
  await hover(page, 'x');
  await page.keyboard.press('f');
  assert.deepEqual(await ends(), ['-20.00 points', 'no change', '+20.00 points']);
});

pageTest(
  'in a narrow window nothing is cut off, and the title clears the controls',
  async (page) => {
    await open(page, `${draw('', ['diff', 'a', 'b'], 'd.html', SIDES)}?z=2&s=x`);
    for (const selector of ['#legend', '#rk-bar', '#rk-close', '#rk-table']) {
      const { x, width } = await boxOf(page, selector);
      assert.ok(x >= 0 && x + width <= 400, selector);
    }
    const [left, title, right] = await Promise.all(
      ['#unzoom', '#title', '#search'].map((id) => boxOf(page, id)),
    );
    assert.ok(left.x + left.width < title.x && title.x + title.width < right.x);
  },
  { viewport: { width: 400, height: 700 } },
);

pageTest('the search bar covers no frame', async (page) => {
  await open(page, `${draw('a 1\n', ['--inverted'])}?s=a`);
  const bar = await boxOf(page, '#rk-bar');
  assert.ok(bar.y + bar.height <= (await frame(page, 'all')).y);
});

pageTest(
  'among callers nothing is called own weight, and a stack is copied callers first',
  async (page) => {
    await open(page, `${draw('m;p;x 1\n', [], 'p.html')}?focus=x&callers=1`);
    assert.deepEqual(await texts(page, '#rk-table th'), ['Total', 'Function']);
    await hover(page, 'm');
    await page.keyboard.press('Y');
    await page.getByText('Copied: m;p;x').waitFor();
  },
  { permissions: ['clipboard-write'] },
);

// What the viewer draws around the frames.
import assert from 'node:assert/strict';
import { fileURLToPath } from 'node:url';

import { read } from '../support.js';
import {
  boxOf,
  clickOn,
  copied,
  draw,
  frame,
  hover,
  open,
  pageTest,
  painted,
  text,
  texts,
} from './browser.js';

const SIDES = { a: 'm;p;x 10\nm;q;x 10\nm;--;r 80\n', b: 'm;p;x 20\nm;q;x 20\nm;--;r 60\n' };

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
  { width: 400, height: 700 },
);

pageTest('the search bar covers no frame, and none of the controls', async (page) => {
  await open(page, `${draw('a 1\n', ['--inverted'])}?s=a`);
  const bar = await boxOf(page, '#rk-bar');
  assert.ok(bar.y + bar.height <= (await frame(page, 'all')).y);
  assert.ok(bar.right <= (await boxOf(page, '#search')).left);
  await clickOn(page, '#search');
  assert.equal(await text(page, '#matched'), '');
});

pageTest(
  'among callers nothing is called own weight, and a stack is copied callers first',
  async (page) => {
    await open(page, `${draw('m;p;x 1\n', [], 'p.html')}?focus=x&callers=1`);
    assert.deepEqual(await texts(page, '#rk-table th'), ['Total', 'Function']);
    await hover(page, 'm');
    assert.equal(await copied(page, 'Y'), 'm;p;x');
  },
);

// The gallery and the trends page, in a browser.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import fs from 'node:fs';
import http from 'node:http';
import path from 'node:path';
import { test } from 'node:test';
import { pathToFileURL } from 'node:url';

import { nightly, plantedArchive } from '../nightly.js';
import { folder, rekindle } from '../support.js';
import { assertNear, pageTest, PHONE, text, texts } from './browser.js';
import { isFirefox, launchBrowser } from './launch.js';

const SERIES = ['--series', '(web\\d)'];

// Makes a gallery of in/, and gives its folder's URL.
function gallery(files, args = [], status = 0) {
  const cwd = folder(files);
  rekindle(['batch', 'in', '-o', 'out', ...args], { cwd, status });
  return pathToFileURL(path.join(cwd, 'out/')).href;
}

const count = async (page, selector) => (await texts(page, selector)).length;
const valueOf = (page, selector) => page.$eval(selector, ({ value }) => value);
const shownText = (page) => page.evaluate(() => document.body.innerText);
const fill = (page, selector, words) => page.locator(selector).fill(words);
const follow = (page, selector) => Promise.all([page.waitForNavigation(), page.click(selector)]);
const cardNames = (page) => texts(page, '#drawn h3');
const overflow = (page) =>
  page.evaluate(() => document.documentElement.scrollWidth - document.documentElement.clientWidth);

pageTest('heaviest first converts units of time, and keeps other types apart', async (page) => {
  const site = gallery({
    'in/a': 'cpu/milliseconds\nm 8980\n',
    'in/b': 'm 1\n',
    'in/c': 'cpu/seconds\nm 4114800\n',
    'in/d': 'cpu/nanoseconds\nm 9000000\n',
  });
  await page.goto(`${site}index.html`);
  await page.select('#sort', 'total');
  assert.deepEqual(await texts(page, '.total'), ['1,143 h', '8.98 s', '9 ms', '1 sample']);
  assert.deepEqual(await texts(page, 'h2'), ['Profiles of time (3)', 'Profiles of samples (1)']);
});

pageTest(
  'a search counts what it shows, says when that is nothing, and is in the URL',
  async (page) => {
    const files = { 'in/a': 'm;parse 1\n', 'in/b': 'm;render 1\n', 'in/bad': 'parse 1,5\n' };
    await page.goto(`${gallery(files, ['--merge'], 1)}index.html`);
    await fill(page, '#search', 'RENDER');
    await page.reload();
    assert.deepEqual(await texts(page, 'h2, #shown'), ['1 of 3', 'Merged (1)', 'Profiles (1)']);
    assert.equal(await valueOf(page, '#search'), 'RENDER');
    await fill(page, '#search', 'bad');
    assert.deepEqual(await texts(page, 'h2, #shown'), ['1 of 3', 'Failed (1)']);
    await fill(page, '#search', 'svg');
    assert.deepEqual(await texts(page, 'h2, #shown, .empty'), ['0 of 3', 'Nothing matches “svg”.']);
  },
);

pageTest('cards group by series, or by folder', async (page) => {
  await page.goto(`${gallery(plantedArchive(2), SERIES)}index.html`);
  assert.deepEqual(await texts(page, 'h2'), ['web1 (2)', 'web2 (2)', 'web3 (2)', 'web4 (2)']);
  await page.select('#sort', 'name');
  assert.deepEqual(await texts(page, 'h2'), ['in/2026-11-01 (4)', 'in/2026-11-02 (4)']);
});

pageTest('with a baseline, cards show and sort by their largest real change', async (page) => {
  const factor = (leaf, night) => (leaf === 'checksum' ? [1, 1, 2, 4][night - 1] : 1);
  const files = nightly({ nights: 4, hosts: [''], factor, name: (night) => `in/${night}` });
  await page.goto(
    `${gallery({ ...files, base: `${files['in/1']}torn` }, ['--baseline', 'base'])}index.html`,
  );
  assert.deepEqual(await cardNames(page), ['in/4', 'in/3', 'in/1', 'in/2']);
  const changes = await texts(page, '.change');
  assert.match(changes[0], /^checksum grew by \d+\.\d points against base$/);
  assert.equal(changes[3], 'No change beyond noise against base');
  assert.match(await page.$eval('img', ({ src }) => src), /\.diff\.thumb\.png$/);
  assert.match(await text(page, '.baseline-note'), /base: line 7/);
});

pageTest('a two-column file lists shares as shares, and its change as a change', async (page) => {
  await page.goto(`${gallery({ 'in/a': 'm;x 9000 6000\nm;y 1000 4000\n' })}index.html`);
  assert.deepEqual(await texts(page, 'li'), ['60.0%x', '40.0%y']);
  assert.match(await text(page, '.change'), /^y grew by /);
});

pageTest('a long gallery has pages, and Back returns to the one before', async (page) => {
  const notes = Array.from({ length: 520 }, (_, i) => [`in/note${1000 + i}`, 'Hello.\n']);
  await page.goto(`${gallery({ 'in/a': 'm 1\n', ...Object.fromEntries(notes) })}index.html`);
  assert.equal(await count(page, 'article'), 500);
  await page.click('.pages:last-child a');
  await page.waitForFunction(() => document.querySelectorAll('article').length < 500 && !scrollY);
  assert.deepEqual((await texts(page, 'h3')).at(0), 'in/note1499');
  assert.equal(await count(page, 'article'), 21);
  // In Firefox, page.goBack() waits for a navigation that a step within one document never reports.
  await page.evaluate(() => history.back());
  await page.waitForFunction(() => document.querySelectorAll('article').length === 500);
});

pageTest(
  "both pages fit a phone, and users' text stays text",
  async (page) => {
    const odd = `</script><img src=x onerror=alert(1)>${'W'.repeat(80)}`;
    const files = Object.entries(plantedArchive()).map(([name, stacks]) => [
      name.replace('.folded', `<b>${'x'.repeat(60)}`),
      stacks.replace(';checksum', `;${odd}`),
    ]);
    const args = [...SERIES, '--to', 'svg,svgz,html', '--baseline', files[0][0]];
    const site = gallery(Object.fromEntries(files), args);
    for (const name of ['index.html', 'trends.html']) {
      await page.goto(site + name);
      assert.equal(await overflow(page), 0, name);
      assert.ok((await shownText(page)).includes(`${odd} grew`), name);
    }
  },
  PHONE,
);

pageTest('trends open with the findings, each with a plot and a differential', async (page) => {
  await page.goto(`${gallery(plantedArchive(), SERIES)}index.html`);
  await follow(page, '#trends a');
  const [first, second] = (await shownText(page)).split('\n');
  assert.match(
    first,
    /^checksum grew from \d+ samples to 1,\d+ samples \(\d\.\d×\) at in\/2026-11-04\/web2\.folded, in web2\.$/,
  );
  assert.match(second, /^escape stands apart in web3: /);
  assert.equal(await count(page, '#finding-1 polyline'), 4);
  const points = await page.$$eval('#finding-1 .affected circle', (circles) =>
    circles.map(({ cx, cy }) => [cx.baseVal.value, cy.baseVal.value]),
  );
  const step = await page.$eval('#finding-1 .step', ({ x1 }) => x1.baseVal.value);
  assertNear(step, (points[2][0] + points[3][0]) / 2);
  assert.ok(points[2][1] - points[3][1] > 80, 'the line rises across the step');

  await fill(page, '#filter', 'flush');
  assert.match(await text(page, '#explorer title'), /web1.*: (19|20)\d samples/);
  await follow(page, '#finding-1 nav a');
  await page.waitForSelector('svg.rk-ready');
});

async function serve(site) {
  const types = { '.html': 'text/html', '.svg': 'image/svg+xml', '.png': 'image/png' };
  const server = http.createServer((request, response) => {
    response.setHeader('Content-Type', types[path.extname(request.url)] ?? 'text/plain');
    fs.readFile(new URL(`.${request.url}`, site), (_, bytes) => response.end(bytes));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return server;
}

// Says whether the page came back from the cache.
async function assertBackReturns(page, url) {
  await page.goto(url);
  await page.select('#sort', 'total');
  await fill(page, '#search', 'work');
  const top = () =>
    [...document.querySelectorAll('article')]
      .find((card) => card.querySelector('h3').textContent === 'in/p20')
      .getBoundingClientRect().top;
  const link = await page.$('a[href^="graphs/p20-"] img');
  await link.scrollIntoView();
  await page.evaluate(() => (window.wasKept = true));
  const before = await page.evaluate(top);
  await Promise.all([page.waitForNavigation(), link.click()]);
  await page.waitForSelector('svg.rk-ready');
  await page.goBack();
  await page.waitForFunction(() => document.querySelector('article') && scrollY > 0);
  assertNear(await page.evaluate(top), before);
  assert.equal(await valueOf(page, '#sort'), 'total');
  return page.evaluate(() => window.wasKept === true);
}

for (const hasCache of [false, true]) {
  test(
    `Back returns to the same card, with the back/forward cache ${hasCache ? 'on' : 'off'}`,
    { skip: isFirefox },
    async () => {
      const stacks = (i) =>
        `m;${i % 4 === 3 ? 'idle' : 'work'} ${i + 1}\n${'m;x 1\n'.repeat(i % 2)}`;
      const site = gallery(
        Object.fromEntries(Array.from({ length: 80 }, (_, i) => [`in/p${i}`, stacks(i)])),
      );
      const server = await serve(site);
      const browser = await launchBrowser(hasCache ? [] : ['--disable-back-forward-cache']);
      try {
        const address = `http://127.0.0.1:${server.address().port}/index.html`;
        assert.equal(await assertBackReturns(await browser.newPage(), address), hasCache);
        await assertBackReturns(await browser.newPage(), `${site}index.html`);
      } finally {
        await browser.close();
        server.close();
      }
    },
  );
}

// Pages around our pictures: the batch gallery, and Devel::NYTProf's report.
import assert from 'node:assert/strict';
import path from 'node:path';
import { pathToFileURL } from 'node:url';

import { findProgram, folder, read, rekindle, run, tool } from '../support.js';
import { frame, middleOf, pageTest, press, ready, text, texts, urlOf } from './browser.js';

pageTest('the gallery shows, searches, sorts and links its profiles', async (page) => {
  const cwd = folder({
    'in/a.folded': 'main;bake 5\n',
    'in/b <img src=x>.folded': 'main;<i>glaze</i> 50\n',
    'in/broken.folded': 'main;x 1,5\n',
    'in/notes.txt': 'Nothing to see here.\n',
  });
  rekindle(['batch', 'in', '-o', 'out', '--merge'], { cwd, status: 1 });
  await page.goto(pathToFileURL(path.join(cwd, 'out/index.html')).href);
  const shown = () => texts(page, '#drawn article:not([hidden]) h3');
  assert.deepEqual(await shown(), ['in/a.folded', 'in/b <img src=x>.folded']);
  assert.match(await text(page, '#failed'), /line 1: the count '1,5' has a comma/);
  assert.match(await text(page, '#merged'), /55 samples/);
  assert.match(await text(page, '#ignored'), /notes\.txt/);
  await page.waitForFunction(() =>
    [...document.images].every((image) => image.naturalWidth === 320),
  );

  await page.select('#sort', 'total');
  assert.deepEqual(await shown(), ['in/b <img src=x>.folded', 'in/a.folded']);
  await page.type('#search', 'BAKE');
  assert.deepEqual([await shown(), await text(page, '#shown')], [['in/a.folded'], '1 of 4']);
  await Promise.all([page.waitForNavigation(), page.click('#drawn article:not([hidden]) img')]);
  await ready(page);
  assert.equal((await frame(page, 'bake')).title, 'bake (5 samples, 100.00%)');

  await page.goBack();
  await page.waitForFunction(() => document.querySelector('#shown')?.textContent === '1 of 4');
  await page.$eval('#search', (input) => (input.focus(), input.select()));
  await press(page, 'Backspace');
  assert.deepEqual(await shown(), ['in/b <img src=x>.folded', 'in/a.folded']);
  await page.setViewport({ width: 320, height: 700 });
  await page.waitForFunction(() => innerWidth === 320);
  assert.ok((await page.evaluate(() => document.documentElement.scrollWidth)) <= 320);
});

pageTest(
  "nytprofhtml makes its page with our flamegraph.pl, and a frame's link leads to the source",
  async (page) => {
    const cwd = folder({
      'kiln.pl':
        'sub fire { my $n; $n += $_ for 1 .. 200000; $n }\nsub bake { fire() for 1 .. 3 }\nbake();\n',
    });
    run('perl', ['-d:NYTProf', 'kiln.pl'], { cwd });
    // Debian's copy has the script's path written into it, so that one path is redirected.
    const client = read(findProgram('nytprofhtml')).replace(
      /'[^']*\/flamegraph\.pl'/,
      `'${tool('flamegraph.pl')}'`,
    );
    run('perl', ['-'], { cwd, input: client });

    await page.goto(pathToFileURL(path.join(cwd, 'nytprof/all_stacks_by_time.svg')).href);
    await ready(page);
    // The page that the link leads to has script errors of its own.
    page.removeAllListeners('pageerror').removeAllListeners('console');
    const place = middleOf(await frame(page, 'main::fire'));
    await Promise.all([page.waitForNavigation(), page.mouse.click(...place)]);
    assert.match(await urlOf(page), /kiln-pl-1-line\.html#1$/);
    assert.match(await text(page, 'body'), /sub fire \{/);
  },
  { width: 1300, height: 700 },
);

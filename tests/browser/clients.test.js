// Pages around our pictures: the batch gallery, and Devel::NYTProf's report.
import assert from 'node:assert/strict';
import path from 'node:path';
import { pathToFileURL } from 'node:url';

import { findProgram, folder, read, rekindle, run, tool } from '../support.js';
import { frame, pageTest } from './browser.js';

pageTest('the gallery shows, searches, sorts and links its profiles', async (page) => {
  const cwd = folder({
    'in/a.folded': 'main;bake 5\n',
    'in/b <img src=x>.folded': 'main;<i>glaze</i> 50\n',
    'in/broken.folded': 'main;x 1,5\n',
    'in/notes.txt': 'Nothing to see here.\n',
  });
  rekindle(['batch', 'in', '-o', 'out', '--merge'], { cwd, status: 1 });
  await page.goto(pathToFileURL(path.join(cwd, 'out/index.html')).href);
  const shown = () => page.locator('#drawn article:visible h3').allTextContents();
  assert.deepEqual(await shown(), ['in/a.folded', 'in/b <img src=x>.folded']);
  assert.match(await page.textContent('#failed'), /line 1: the count '1,5' has a comma/);
  assert.match(await page.textContent('#merged'), /55 samples/);
  assert.match(await page.textContent('#ignored'), /notes\.txt/);
  await page.waitForFunction(() =>
    [...document.images].every((image) => image.naturalWidth === 320),
  );

  await page.selectOption('#sort', 'total');
  assert.deepEqual(await shown(), ['in/b <img src=x>.folded', 'in/a.folded']);
  await page.fill('#search', 'BAKE');
  assert.deepEqual([await shown(), await page.textContent('#shown')], [['in/a.folded'], '1 of 2']);
  await page.click('#drawn article:visible img');
  await page.waitForSelector('svg.rk-ready');
  assert.equal((await frame(page, 'bake')).title, 'bake (5 samples, 100.00%)');

  await page.goBack();
  await page.getByText('1 of 2').waitFor();
  await page.fill('#search', '');
  assert.deepEqual(await shown(), ['in/b <img src=x>.folded', 'in/a.folded']);
  await page.setViewportSize({ width: 320, height: 700 });
  await page.waitForFunction(() => innerWidth === 320);
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 320);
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
    await page.waitForSelector('svg.rk-ready');
    // The page that the link leads to has script errors of its own.
    page.removeAllListeners('pageerror').removeAllListeners('console');
    await page.locator('#frames a', { hasText: 'main::fire' }).click();
    await page.waitForURL(/kiln-pl-1-line\.html#1$/);
    assert.match(await page.textContent('body'), /sub fire \{/);
  },
);

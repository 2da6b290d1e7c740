// How soon pictures open in Chromium, and answer.
import fs from 'node:fs';
import path from 'node:path';
import { pathToFileURL } from 'node:url';

import { launchBrowser } from '../browser/launch.js';
import { shell } from '../support.js';
import { input, scratch } from './inputs.js';
import { ours, peer, times } from './measure.js';

const painted = () => new Promise((done) => requestAnimationFrame(() => setTimeout(done)));

async function openPicture(browser, command) {
  const file = path.join(scratch, 'picture.svg');
  shell(`${command} >'${file}'`);
  const page = await browser.newPage();
  await page.setViewport({ width: 1280, height: 800 });
  const start = performance.now();
  await page.goto(pathToFileURL(file).href, { timeout: 0 });
  if (command.startsWith(ours)) await page.waitForSelector('svg.rk-ready');
  await page.evaluate(painted);
  const seconds = (performance.now() - start) / 1000;
  return {
    page,
    seconds,
    text: `${seconds.toFixed(2)} s, ${(fs.statSync(file).size / 1e6).toFixed(1)} MB`,
  };
}

// From the event to the end of the frame that shows its result.
function answerTime(page, action, value) {
  return page.evaluate(
    async ([kind, what]) => {
      const start = performance.now();
      if (kind === 'search') {
        Object.assign(document.getElementById('rk-input'), { value: what }).dispatchEvent(
          new Event('input'),
        );
      } else {
        document
          .getElementById('frames')
          .children[what].dispatchEvent(new MouseEvent('click', { bubbles: true }));
      }
      await new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
      return Math.round(performance.now() - start);
    },
    [action, value],
  );
}

export async function browserBench() {
  const browser = await launchBrowser();
  const flamegraph = peer('flamegraph.pl');
  await (await openPicture(browser, `${ours} <<<'warm 1'`)).page.close();
  const own = await openPicture(browser, `${ours} '${input('tsc.folded')}'`);
  console.log(`  tsc opens in ${own.text}`);
  await own.page.close();
  if (flamegraph) {
    const theirs = await openPicture(browser, `${flamegraph} '${input('tsc.folded')}'`);
    console.log(`  flamegraph.pl's in ${theirs.text}: ${times(theirs.seconds / own.seconds)}`);
    await theirs.page.close();
  }

  const { page, text } = await openPicture(browser, `${ours} '${input('deep.folded')}'`);
  const answers = { search: [], zoom: [] };
  for (const pattern of ['e', 'check', '^get.*Type', ''])
    answers.search.push(await answerTime(page, 'search', pattern));
  for (const frame of [1, 5, 12, 0]) answers.zoom.push(await answerTime(page, 'zoom', frame));
  console.log(
    `  deep.folded opens in ${text}; searches take ${answers.search.join(', ')} ms; zooms ${answers.zoom.join(', ')} ms`,
  );
  await browser.close();
}

// What trends add to a batch, how their memory grows, and how soon a huge gallery opens.
import fs from 'node:fs';
import path from 'node:path';
import { pathToFileURL } from 'node:url';

import { launchBrowser } from '../browser/launch.js';
import { folder, read, rekindle, seeded } from '../support.js';
import { realLines } from './inputs.js';
import { describe, measure, ours, times } from './measure.js';

const HOSTS = 4;
const SERIES = "--series '(web\\d)'";
const stacks = realLines().map((line) => line.match(/^(.*) (\d+)$/).slice(1));

// Real stacks whose weights wander. `copies` multiplies the stacks, but adds no large function.
// With `slows`, the heaviest leaf triples halfway through.
function archive({ nights, copies = 1, slows = false }) {
  const random = seeded(1);
  const leafOf = (stack) => stack.slice(stack.lastIndexOf(';'));
  const slow = leafOf(stacks.reduce((a, b) => (Number(b[1]) > Number(a[1]) ? b : a))[0]);
  const cwd = folder();
  fs.mkdirSync(path.join(cwd, 'in'));
  for (let run = 0; run < nights * HOSTS; run++) {
    const isLate = slows && run >= (nights * HOSTS) / 2;
    const lines = stacks.flatMap(([stack, count], index) =>
      Array.from({ length: index % 4 ? 0 : copies }, (_, copy) => {
        const weight = count * (0.5 + random()) * (isLate && leafOf(stack) === slow ? 30 : 10);
        return `${copy ? `caller${copy}_${index};` : ''}${stack} ${Math.round(weight)}\n`;
      }),
    );
    const name = `in/night${Math.floor(run / HOSTS)}-web${run % HOSTS}`;
    fs.writeFileSync(path.join(cwd, name), lines.join(''));
  }
  return cwd;
}

// A shard draws and stops there. Joining it is all the rest: trends, differentials and gallery.
const draw = (cwd) => `${ours} batch '${cwd}/in' -o '${cwd}/out' -j 1 --shard 1/1`;
const join = (cwd) => `${ours} batch --join -o '${cwd}/out' -j 1 ${SERIES}`;

function measureTime() {
  const cwd = archive({ nights: 30, slows: true });
  const [drawing, joining] = measure([`rm -rf '${cwd}/out'; ${draw(cwd)}`, join(cwd)]);
  const { changes } = JSON.parse(read(cwd, 'out/manifest.json'));
  console.log(`Time, for ${30 * HOSTS} profiles with ${changes.length} found to change`);
  console.log(`  drawing: ${describe(drawing)}`);
  console.log(`  trends and gallery: ${describe(joining)}`);
  console.log(`  they add ${times(joining.seconds / drawing.seconds)}`);
}

function measureMemory() {
  console.log('Memory of trends and gallery');
  for (const [label, shape] of [
    ['8 profiles', { nights: 2 }],
    ['8 profiles of 8 times the stacks', { nights: 2, copies: 8 }],
    ['64 profiles', { nights: 16 }],
  ]) {
    const cwd = archive(shape);
    rekindle(['batch', 'in', '-o', 'out', '--shard', '1/1'], { cwd });
    const [{ megabytes }] = measure([join(cwd)]);
    const cells = read(cwd, 'out/functions.csv').split('\n').length - 2;
    console.log(`  ${label}: ${megabytes.toFixed(1)} MiB, ${cells} profiles times functions`);
  }
}

// Drawing so many would take long, so the cards of a real gallery are repeated.
async function measureOpening(count) {
  const cwd = archive({ nights: 2 });
  rekindle(['batch', 'in', '-o', 'out', '--series', '(web\\d)'], { cwd });
  const repeat = (items, rename) =>
    Array.from({ length: count }, (_, i) => rename(items[i % items.length], i));
  const page = read(cwd, 'out/index.html')
    .replace(/(?<=<noscript><ul>\n)[^]*(?=\n<\/ul>)/, (links) =>
      repeat(links.split('\n'), (link) => link).join('\n'),
    )
    .replace(/(?<=type="application\/json">).*/, (line) => {
      const data = JSON.parse(line.replace('</script>', ''));
      data.cards = repeat(data.cards, ([entry, ...rest], i) => [
        { ...entry, name: `${entry.name}-${i}` },
        ...rest,
      ]);
      return `${JSON.stringify(data).replaceAll('<', '\\u003c')}</script>`;
    });
  fs.writeFileSync(path.join(cwd, 'out/index.html'), page);
  const browser = await launchBrowser();
  const tab = await browser.newPage();
  const session = await tab.createCDPSession();
  await session.send('Performance.enable', { timeDomain: 'threadTicks' });
  await tab.goto(pathToFileURL(path.join(cwd, 'out/index.html')).href, { timeout: 0 });
  const painted = await tab.evaluate(
    () =>
      new Promise((done) => requestAnimationFrame(() => setTimeout(() => done(performance.now())))),
  );
  const { metrics } = await session.send('Performance.getMetrics');
  const busy = metrics.find(({ name }) => name === 'TaskDuration').value;
  await browser.close();
  console.log(`A gallery of ${count} profiles opens in ${(painted / 1000).toFixed(2)} s`);
  console.log(`  ${(page.length / 1e6).toFixed(1)} MB, ${busy.toFixed(2)} s of the page's thread`);
}

const PARTS = { time: measureTime, memory: measureMemory, opening: () => measureOpening(50_000) };
for (const name of process.argv.length > 2 ? process.argv.slice(2) : Object.keys(PARTS))
  await PARTS[name]();

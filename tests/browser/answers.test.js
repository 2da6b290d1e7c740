// The viewer's figures are right, and it says when it cannot give one.
import assert from 'node:assert/strict';
import { fileURLToPath } from 'node:url';

import { read, rekindle, seeded } from '../support.js';
import {
  assertNear,
  card,
  click,
  clickButton,
  clickOn,
  draw,
  frame,
  frames,
  hover,
  open,
  pageTest,
  press,
  search,
  tableRows,
  text,
  texts,
} from './browser.js';

const MATCH = 'rgb(230,0,230)';
const count = (words) => Number(words.replace(/,| samples/g, ''));

// A parser whose rules call each other, recorded with a limit to the depth.
function recursiveProfile() {
  const random = seeded(7);
  const callees = {
    main: ['unit', 'emit'],
    unit: ['decl'],
    decl: ['space', 'expr', 'link', 'lex'],
    space: ['decl'],
    link: ['decl'],
    expr: ['expr', 'decl', 'lex'],
  };
  return Array.from({ length: 400 }, () => {
    const stack = ['main'];
    for (let next; (next = callees[stack.at(-1)]) && random() < 0.93 && stack.length < 14;)
      stack.push(next[Math.floor(random() * next.length)]);
    const recorded = stack.length > 9 ? ['[truncated]', ...stack.slice(-9)] : stack;
    return `${recorded.join(';')} ${1 + Math.floor(random() * 9)}\n`;
  }).join('');
}

const RECURSIVE = recursiveProfile();

function top(input, ...args) {
  const { stdout } = rekindle(['top', '--format', 'json', '--rows', '0', ...args], { input });
  return JSON.parse(stdout).functions;
}

const figures = (rows) =>
  Object.fromEntries(
    rows.map((row) => [row.Function, [row.Own, row.Total, row.Guessed ?? '0'].map(count)]),
  );
const topFigures = (rows) =>
  Object.fromEntries(
    rows.map(({ name, own, total, guessed }) => [name, [own, total, guessed ?? 0]]),
  );

for (const [name, query, args, drawing] of [
  ['the whole', '', [], []],
  ['a chart', '', [], ['--flamechart']],
  ['the recorded stacks', '?recorded=1', ['--repair=off'], []],
  ['the callees', '?focus=decl', ['--base', 'decl', '--base-match', 'outermost'], []],
  ['a hidden function', '?hide=space', ['--hide', '^space$'], []],
]) {
  pageTest(`the table of ${name} agrees with top on a recursive profile`, async (page) => {
    const url = draw(RECURSIVE, drawing, 'p.html');
    await open(page, url + query);
    // A chart cannot share one sample among tied callers, so top is given its stored guesses.
    const expected = top(drawing.length ? read(fileURLToPath(url)) : RECURSIVE, ...args);
    if (!query) assert.ok(expected.some(({ guessed }) => guessed));
    assert.deepEqual(figures(await tableRows(page)), topFigures(expected));
  });
}

pageTest('all the callers of a recursive function show, and agree with top', async (page) => {
  await open(page, `${draw(RECURSIVE, [], 'p.html')}?focus=decl&callers=1`);
  // Each stack is cut after its last "decl", and turned round.
  const repaired = rekindle(['convert', '--repair'], { input: RECURSIVE }).stdout;
  const callers = repaired
    .split('\n')
    .filter((line) => line.includes('decl'))
    .map((line) =>
      line.replace(/(.*decl).* /, (_, stack) => `${stack.split(';').reverse().join(';')} `),
    )
    .join('\n');
  const totals = (rows) =>
    Object.entries(rows)
      .map(([name, [, total]]) => [name, total])
      .sort();
  const rows = (await tableRows(page)).map((row) => ({ Own: '0', ...row }));
  assert.deepEqual(totals(figures(rows)), totals(topFigures(top(callers, '--repair=off'))));
  const drawn = await frames(page);
  const nearest = drawn.filter(({ y }) => y === drawn[2].y);
  assert.deepEqual(
    nearest.map(({ name }) => name).filter((name) => name !== '[truncated]'),
    ['expr', 'link', 'space', 'unit'],
  );
});

pageTest('an invalid pattern is explained, and an exact name finds itself', async (page) => {
  await open(page, draw('m;f(int) 1\nm;operator[] 1\nm;a+b( 1\nm;fint 1\n'));
  await search(page, 'zz(');
  assert.match(await text(page, '#rk-count'), /^Not a valid pattern: unterminated/);
  for (const [pattern, expected] of [
    ['operator[]', 'Matched: 25.0%'],
    ['f(int)', 'Matched: 25.0%'],
    ['a+b(', 'Matched: 25.0%'],
    ['+b', 'Matched as plain text: 25.0%'],
  ]) {
    await search(page, pattern);
    assert.equal(await text(page, '#matched'), expected);
  }
});

const coveredWidth = (page, selector) => page.$eval(selector, (path) => path.getBBox().width);

pageTest('the recorded view has neither hatching nor a wash', async (page) => {
  await open(page, draw('main;a;b 30\n[truncated];lost 60\n'));
  assert.ok((await coveredWidth(page, '#guesses path:first-child')) > 500);
  await press(page, 'r');
  for (const path of ['first', 'last'])
    assert.equal(await coveredWidth(page, `#guesses path:${path}-child`), 0);
});

const MOSTLY_GUESSED = 'main;a;b;c;d;e;f 4\nmain;z 300\n[truncated];b;c;d;e;f 96\n';

pageTest(
  "under a zoom, callers show the branch's guesses, and the card their evidence",
  async (page) => {
    await open(page, draw(MOSTLY_GUESSED));
    await click(page, 'c');
    const { y } = await frame(page, 'main');
    const hatch = await page.$eval('#guesses path:last-child', (path) => path.getAttribute('d'));
    assertNear(Number(hatch.match(new RegExp(` ${y}h([\\d.]+)`))[1]), 0.96 * 980);
    await hover(page, 'main');
    const facts = await card(page);
    assert.match(facts.Guessed, /^24\.0% of it/);
    assert.deepEqual([facts.Placed, facts['Under the zoom']], ['24.0% by names', '96.0% guessed']);
    assert.equal(facts['Of the zoomed frame'], undefined);
  },
);

pageTest(
  'without the profile, Own leaves out undrawn callees, and the table says so',
  async (page) => {
    const narrow = Array.from({ length: 200 }, (_, i) => `main;p;tiny${i} 1\n`).join('');
    await open(
      page,
      draw(`${narrow}main;p 6\nmain;rest 5000\n${MOSTLY_GUESSED}`, ['--no-embed'], 'p.html'),
    );
    const row = (await tableRows(page)).find((each) => each.Function === 'p');
    assert.deepEqual([row.Own, row.Total], ['6 samples', '206 samples']);
    assert.match(await text(page, '#rk-table caption'), /too narrow to draw are not in this file/);
    assert.deepEqual(await texts(page, '#rk-table th'), ['Own', 'Total', 'Hatched', 'Function']);
  },
);

for (const args of [[], ['--no-embed']]) {
  pageTest(`${args}: functions that differ in their suffix have a row each`, async (page) => {
    await open(page, draw('m;read 3\nm;read;read_[k] 7\n', args, 'p.html'));
    assert.deepEqual(figures(await tableRows(page)), {
      'read_[k]': [7, 7, 0],
      read: [3, 10, 0],
      m: [0, 10, 0],
    });
    await clickButton(page, 'read_[k]');
    assert.equal(await text(page, '#matched'), 'Matched: 70.0%');
  });
}

pageTest('a focus on no function says so', async (page) => {
  await open(page, `${draw('m;a 1\n')}?focus=nosuch&callers=1`);
  assert.equal(await text(page, '#details'), 'No function is called nosuch, so all are shown');
});

pageTest(
  'Next and Previous count nested matches, and go on when the pointer moves',
  async (page) => {
    await open(page, draw('m;p;p 1\nm;q;p 1\nm;z 1\n'));
    await search(page, '^p$');
    for (const [button, place] of [
      ['next', 1],
      ['next', 2],
      ['next', 3],
      ['next', 1],
      ['previous', 3],
    ]) {
      await hover(page, 'z');
      await clickOn(page, `#rk-${button}`);
      assert.equal(await text(page, '#rk-count'), `Matched: 66.7% · ${place} of 3`);
    }
  },
);

pageTest(
  "in flamegraph.pl's picture, a search keeps the zoom, and gives its share",
  async (page) => {
    const url = draw('m;p;axb 1\nm;p;y 3\nm;q;aab 4\n', ['compat', 'flamegraph.pl']);
    await open(page, `${url}?s=a.+b`);
    assert.equal(await text(page, '#matched'), 'Matched: 62.5%');
    await click(page, 'p');
    await search(page, 'a.b');
    await press(page, 'Enter');
    assertNear((await frame(page, 'p')).width, 1180);
    assert.equal(await text(page, '#matched'), 'Matched: 25.0%');
  },
);

pageTest('under a zoom, a search gives both shares', async (page) => {
  await open(page, `${draw('m;p;x 1\nm;p;y 3\nm;q;x 4\n')}?s=x`);
  await click(page, 'p');
  assert.equal(await text(page, '#matched'), 'Matched: 62.5%, 25.0% of the zoomed frame');
});

const SIDES = { a: 'm;old 500\nm;p;q 500\nm;same 4000\n', b: 'm;p;q 3000\nm;same 4000\n' };

pageTest(
  "a differential's table opens by change, and a search finds what vanished",
  async (page) => {
    await open(page, draw('', ['diff', 'a', 'b', '--absolute'], 'd.html', SIDES));
    assert.deepEqual(
      (await tableRows(page)).map((row) => [row.Function, row.Change]),
      [
        ['q', '+2,500 samples'],
        ['p', '+2,500 samples'],
        ['m', '+2,000 samples'],
        ['old', 'gone, -500 samples'],
        ['same', 'none'],
      ],
    );
    await hover(page, 'p');
    assert.deepEqual(
      [(await card(page)).Before, (await card(page)).Change],
      ['500 samples · 10.00% of all', '+2,500 samples'],
    );
    await search(page, 'old');
    assert.equal(await text(page, '#rk-count'), 'Matched: 0.0%, 10.0% before · 1 place');
    assert.equal((await frame(page, 'old')).fill, MATCH);
    assert.equal((await tableRows(page)).length, 1);
  },
);

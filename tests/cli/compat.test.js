import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';

import { folder, framesOf, read, rekindle, root, run, shell, tool } from '../support.js';

const flamegraph = (input, args = [], options = {}) =>
  run(tool('flamegraph.pl'), args, { input, ...options });
const frames = (...args) => framesOf(flamegraph(...args).stdout);
const titles = (...args) => frames(...args).map(({ title }) => title);

test('a script runs directly, under perl, and through a link from another folder', () => {
  const cwd = folder({ 'a b/in': 'a;b 1\n' });
  fs.symlinkSync(tool('flamegraph.pl'), path.join(cwd, 'a b/link.pl'));
  const direct = flamegraph('a;b 1\n').stdout;
  assert.equal(run('perl', [tool('flamegraph.pl'), 'a b/in'], { cwd }).stdout, direct);
  assert.equal(run('perl', ['a b/link.pl', 'a b/in'], { cwd }).stdout, direct);
  assert.equal(run('./link.pl', ['in'], { cwd: path.join(cwd, 'a b') }).stdout, direct);
});

test("options have Perl's spellings, and ours never make a prefix ambiguous", () => {
  const spelled = flamegraph('a;b 1\n', ['--width', '500', '--colors', 'io', '--reverse']).stdout;
  assert.equal(flamegraph('a;b 1\n', ['-W', '500', '-', '--COL=io', '-re']).stdout, spelled);
  assert.match(flamegraph('a 1\n', ['--font', 'x'], { status: 2 }).stderr, /short for several/);
  assert.deepEqual(titles('m;a 1\n[truncated];a;b 1\n', ['--repair', '--base', 'm']).slice(1, 2), [
    'm (2 samples, 100.00%; 50% guessed)',
  ]);
  assert.equal(frames('a 1\na 1\n', ['--flamechart', '--calls', 'split']).length, 3);
  assert.match(flamegraph('', ['--help']).stdout, /--minwidth/);
});

test('without usable input it draws the error, and exits 2', () => {
  for (const input of ['', 'no counts here\n']) {
    const { stdout, stderr } = flamegraph(input, [], { status: 2 });
    assert.match(stdout, />ERROR: No valid input provided to flamegraph\.pl\.</);
    assert.match(stderr, /standard input/);
  }
});

test('files read as one text', () => {
  const cwd = folder({ pair: 'a;f 1 5\n', plain: 'a 2\n', junk: 'junk\n', empty: '' });
  assert.deepEqual(
    titles('', ['pair', 'junk', 'empty', 'plain'], { cwd }).at(-1),
    'f 1 (5 samples, 71.43%)',
  );
  assert.equal(run(tool('difffolded.pl'), ['empty', 'plain'], { cwd }).stdout, 'a 0 2\n');
});

test('one function is one box, though a sibling extends its name', () => {
  assert.deepEqual(
    frames('read 1\nread2 1\nread;copy 1\n').map(({ name }) => name),
    ['all', 'read', 'read2', 'copy'],
  );
});

test('a name that ends in a number is no differential', () => {
  assert.equal(titles('Thread 2 5\nmain 5\n')[1], 'Thread 2 (5 samples, 50.00%)');
});

test('CRLF, blanks, exponents, comments, a BOM and padding read as meant', () => {
  assert.deepEqual(titles('\ufeffa 1e1  \r\n# note 5\r\n  a   10\r\n'), [
    'all (20 samples, 100%)',
    'a (20 samples, 100.00%)',
  ]);
});

test('percentages come from exact weights', () => {
  assert.equal(titles('a 0.4\nb 1.6\n')[1], 'a (0 samples, 20.00%)');
});

test('markup is escaped once', () => {
  const cwd = folder({ links: 'a\thref=x?a=1&b=2&amp;c=3\ttitle=<&amp;>\n' });
  const { stdout } = flamegraph(
    'a;<\x01&> 1\n',
    ['--title', 'R&D &amp; <b>', '--notes', '-- <', '--nameattr', 'links'],
    { cwd },
  );
  assert.match(stdout, />R&amp;D &amp; &lt;b&gt;<\/text>/);
  assert.match(stdout, /xlink:href="x\?a=1&amp;b=2&amp;c=3".*<title>&lt;&amp;&gt;<\/title>/);
  assert.equal(framesOf(stdout)[2].name, '&lt;\ufffd&amp;&gt;');
});

test('extra attributes are parsed, and what would run is dropped with a warning', () => {
  const cwd = folder({
    links: `a\thref=a.html\tg_extra=style='opacity:.5' ONclick="x()"\ta_extra=rel=next><script>\nb\thref= Java&#9;Script:x()\n`,
  });
  const { stdout, stderr } = flamegraph('a;b 1\n', ['--nameattr', 'links'], { cwd });
  const [, a, b] = framesOf(stdout);
  assert.match(
    a.attributes,
    /^ style="opacity:.5" xlink:href="a.html" target="_top" rel="next&gt;&lt;script&gt;" data-rk/,
  );
  assert.equal(b.element, 'g');
  assert.match(stderr, /links: line 1: dropped 'ONclick'.*event handler/);
});

test('palette.map splits at its last arrow, is kept, and bears runs at once', () => {
  const cwd = folder({ 'palette.map': 'operator->->rgb(1,2,3)\nspoiled->\n' });
  assert.equal(frames('operator-> 1\n', ['--cp'], { cwd })[1].fill, 'rgb(1,2,3)');
  shell('for i in $(seq 20); do echo "f$i 1" | flamegraph.pl --cp >/dev/null & done; wait', {
    cwd,
  });
  const lines = read(cwd, 'palette.map').trimEnd().split('\n');
  assert.equal(lines.filter((line) => /^f\d+->rgb\(\d+,\d+,\d+\)$/.test(line)).length, 20);
  assert.ok(lines.includes('operator->->rgb(1,2,3)'));
  assert.deepEqual(fs.readdirSync(cwd), ['palette.map']);
});

test('chain adds no "--" to a stack that has none', () => {
  assert.equal(frames('a;b 1\n', ['--colors', 'chain']).length, 3);
});

test('an unknown palette is a warning, and hot', () => {
  const { stdout, stderr } = flamegraph('a 1\n', ['--colors', 'mauve']);
  assert.equal(stdout, flamegraph('a 1\n').stdout);
  assert.match(stderr, /no palette is called 'mauve'/);
});

test("an icicle's root clears the subtitle", () => {
  assert.equal(frames('a 1\n', ['--inverted', '--subtitle', 's'])[0].y, 60);
});

test('a failure to write is an error', () => {
  assert.match(
    shell('echo "a 1" | flamegraph.pl >/dev/full', { status: 2 }).stderr,
    /No space left/,
  );
});

test('the bytes are the same for any order of lines, but for --random', () => {
  assert.equal(flamegraph('a;x 1\nb 2\na 3\n').stdout, flamegraph('b 2\na 3\na;x 1\n').stdout);
  assert.notEqual(
    flamegraph('a;b;c 1\n', ['--random']).stdout,
    flamegraph('a;b;c 1\n', ['--random']).stdout,
  );
});

test('--inline finds inlined calls, by address or by symbol', () => {
  const cwd = folder({
    'k.c':
      'static inline __attribute__((always_inline)) void inner(volatile int *p) { *p = 1; }\nvoid outer(volatile int *p) { inner(p); }\n',
  });
  const address = shell(
    "cc -O1 -g -fcf-protection=none -shared k.c -o 'k; $x.so' && nm k*.so | grep ' outer'",
    { cwd },
  ).stdout.split(' ')[0];
  const input = [address, '5555aaaa1000']
    .map((at) => `k 1 1.0: cycles:\n\t${at} outer+0x0 (${cwd}/k; $x.so)\n\n`)
    .join('');
  const collapse = (...args) => run(tool('stackcollapse-perf.pl'), args, { input }).stdout;
  assert.equal(collapse('--inline'), 'k;outer;inner 2\n');
  assert.equal(collapse('--inline', '--context'), 'k;outer:k.c:2;inner:k.c:1 2\n');
});

const golden = (file) => path.join(root, 'golden/formats', file);
const collapsed = (name, ...args) => run(tool(name), args).stdout;

test('the collapsers without flags give what the readers do, in their own unit', () => {
  for (const [name, file, ...flags] of [
    ['inferno-collapse-sample', 'sample/kiln.txt'],
    ['inferno-collapse-vtune', 'vtune/top-down.csv'],
    ['inferno-collapse-xctrace', 'xctrace/time-profile.xml', '--sample-type=samples'],
    ['stackcollapse-elfutils.pl', 'eu-stack/sleep.txt'],
    ['stackcollapse-go.pl', 'pprof-raw/cpu.txt', '--sample-type=samples'],
  ])
    assert.equal(
      collapsed(name, golden(file)),
      rekindle(['convert', ...flags, golden(file)]).stdout,
    );
});

test('modules are left out on request, and always by stackcollapse-vtune.pl', () => {
  for (const [name, file, flag] of [
    ['inferno-collapse-sample', 'sample/kiln.txt', '--no-modules'],
    ['stackcollapse-sample.awk', 'sample/kiln.txt', 'MODULES=0'],
    ['inferno-collapse-vtune', 'vtune/top-down.csv', '--no-modules'],
  ]) {
    const lines = (text) => text.split('\n').sort();
    const whole = collapsed(name, golden(file));
    assert.match(whole, /`/);
    assert.deepEqual(
      lines(collapsed(name, flag, golden(file))),
      lines(whole.replace(/[^;\n]*`/g, '')),
    );
  }
  assert.match(collapsed('stackcollapse-vtune.pl', golden('vtune/top-down.csv')), /^[^`]+$/);
});

test("the flags of inferno's other collapsers, and of stackcollapse-elfutils.pl", () => {
  const input = '\n  a`mix+0x1\n  a`main+0x2\n  3\n';
  const dtrace = (...args) => run(tool('inferno-collapse-dtrace'), args, { input }).stdout;
  assert.equal(dtrace('-n', '2'), 'a`main;a`mix 3\n');
  assert.equal(dtrace('--includeoffset'), 'a`main+0x2;a`mix 3\n');

  const file = golden('ghc/exact.prof');
  const ghc = (...args) => collapsed('inferno-collapse-ghcprof', ...args, file);
  const total = (text) => text.match(/\d+$/gm).reduce((sum, count) => sum + Number(count), 0);
  assert.equal(ghc('--time'), ghc());
  assert.ok(Math.abs(total(ghc()) - 1000) < 10);
  assert.equal(ghc('--ticks'), rekindle(['convert', file]).stdout);
  assert.equal(ghc('--bytes'), rekindle(['convert', '--sample-type=alloc', file]).stdout);

  assert.doesNotMatch(
    collapsed('inferno-collapse-vsprof', golden('vsprof/instrumentation.csv')),
    /^[^;]*\.exe[; ]/m,
  );
  assert.match(
    collapsed('stackcollapse-elfutils.pl', '--tid', golden('eu-stack/sleep.txt')),
    /^TID=\d+;/,
  );
});

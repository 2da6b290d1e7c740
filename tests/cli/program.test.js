// Files, pipes, signals and limits.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { gunzipSync } from 'node:zlib';

import {
  build,
  example,
  folder,
  framesOf,
  program,
  read,
  rekindle,
  root,
  run,
  shell,
} from '../support.js';

const GOOD = 'main;bake 30\nmain;cool 20\n';
const refusal = (args, options) => rekindle(args, { input: GOOD, status: 2, ...options }).stderr;

// Sanitizers reserve far more address space than they use, so there only the time is capped.
const CAPS = `ulimit -t 60; ${process.env.REKINDLE_SANITIZED ? '' : 'ulimit -v 2500000;'}`;

test('a truncated perf profile is repaired with no flags', () => {
  const { stdout, stderr } = rekindle([example('clang.perf.txt.gz')]);
  assert.match(
    stderr,
    /a limit of 127 frames and the profiler's markers; guessed callers for 22\.7%/,
  );
  assert.match(framesOf(stdout).find(({ name }) => name === 'main').title, /\d+% guessed/);
});

test('a picture converts back to exactly its input, in every form', () => {
  const lines = (text) => text.trimEnd().split('\n').sort();
  const original = lines(gunzipSync(fs.readFileSync(example('webpack.folded.gz'))).toString());
  for (const ending of ['svg', 'svgz', 'html']) {
    const file = path.join(folder(), `p.${ending}`);
    rekindle([example('webpack.folded.gz'), '-o', file]);
    assert.deepEqual(lines(rekindle(['convert', file]).stdout), original);
  }
});

test('stored guesses apply only under repair, and a reversed picture gains none', () => {
  const cwd = folder({ cut: 'm;a 1\n[truncated];a;b 3\n' });
  rekindle(['cut', '-o', 'p.svg'], { cwd });
  assert.equal(rekindle(['convert', 'p.svg'], { cwd }).stdout, '[truncated];a;b 3\nm;a 1\n');
  assert.match(rekindle(['top', 'p.svg'], { cwd }).stderr, /using the guesses stored in it/);
  assert.match(
    rekindle(['top', 'p.svg', '--repair-confidence', '1'], { cwd }).stderr,
    /under \[truncated\]/,
  );
  rekindle([example('webpack.folded.gz'), '--reverse', '-o', 'r.svg'], { cwd });
  assert.equal(rekindle(['top', 'r.svg'], { cwd }).stderr, '');
});

test('a picture without its profile says why it cannot be read', () => {
  assert.match(
    refusal([], { input: rekindle(['--no-embed'], { input: GOOD }).stdout }),
    /--no-embed/,
  );
  assert.match(
    refusal([], { input: '<svg xmlns="http://www.w3.org/2000/svg"/>' }),
    /another tool's/,
  );
  assert.match(
    refusal(['--flamechart'], { input: rekindle([], { input: GOOD }).stdout }),
    /no order for a chart/,
  );
});

test('compression and encoding are found from the content, on pipes too', () => {
  for (const pack of ['gzip', 'zstd -q', 'xz', 'bzip2', 'gzip | xz', 'iconv -t UTF-16 | gzip']) {
    assert.equal(shell(`${pack} | rekindle convert`, { input: GOOD }).stdout, GOOD, pack);
  }
  assert.match(
    shell('xz | head -c 40 | rekindle convert', { input: GOOD, status: 2 }).stderr,
    /damaged/,
  );
});

const BINARY = ['pprof', 'jfr', 'perf-data'];

test('every text format reads the same as people save it', () => {
  const forms = {
    bom: (text) => `\ufeff${text}`,
    utf16: (text) => Buffer.from(`\ufeff${text}`, 'utf16le'),
    crlf: (text) => text.replaceAll('\n', '\r\n'),
    cr: (text) => text.replaceAll('\n', '\r'),
    blanks: (text) => `\n${text.replaceAll('\n', '  \n')}\n\n`,
    prompt: (text) => `me@host:~$ profile --all\nWarning: some samples were lost\n${text}`,
  };
  const top = path.join(root, 'golden/formats');
  for (const format of fs.readdirSync(top).filter((name) => !BINARY.includes(name))) {
    const name = fs.readdirSync(path.join(top, format)).find((file) => !file.endsWith('.expected'));
    const clean = read(top, format, name)
      .replace(/^\ufeff/, '')
      .replaceAll('\r', '');
    for (const [form, save] of Object.entries(forms)) {
      if (['rekindle', 'flame-svg'].includes(format) && (form === 'prompt' || form === 'blanks'))
        continue;
      const cwd = folder({ 'mon café/a b.txt': save(clean) });
      const { stdout } = rekindle(['convert', 'mon café/a b.txt'], {
        cwd,
        env: { ...process.env, LC_ALL: 'de_DE.UTF-8' },
      });
      assert.equal(stdout, read(top, format, `${name}.expected`), `${format}, ${form}`);
    }
  }
});

test('files merge if their units agree', () => {
  const cwd = folder({ a: GOOD, b: 'main;bake 0.5\n', time: 'cpu/nanoseconds\nmain 1\n' });
  assert.equal(rekindle(['convert', 'a', 'b'], { cwd }).stdout, 'main;bake 30.5\nmain;cool 20\n');
  assert.match(
    refusal(['a', 'time'], { cwd }),
    /time: the units differ: samples, then cpu in nanoseconds/,
  );
  assert.match(refusal(['diff', 'a', 'time'], { cwd }), /the units differ/);
});

test('labels survive a merge, choose samples, and become roots', () => {
  const cwd = folder({ cut: 'm;a 1\n[truncated];a;b 3\n[truncated];z 5\n' });
  rekindle(['convert', '--repair', 'cut', '-o', 'p.pb.gz'], { cwd });
  const convert = (...args) => rekindle(['convert', 'p.pb.gz', 'p.pb.gz', ...args], { cwd }).stdout;
  assert.equal(convert('--label', 'rekindle.repaired=joined'), 'm;a;b 6\n');
  assert.equal(convert('--label', 'rekindle.confidence=0'), '[truncated];z 10\n');
  assert.equal(
    convert('--label-root', 'rekindle.repaired', '--focus', '^m$'),
    'rekindle.repaired=N/A;m;a 2\nrekindle.repaired=joined;m;a;b 6\n',
  );
});

test('charts of several files follow each other', () => {
  const cwd = folder({ a: 'm;f 1\nm;g 2\n', b: 'm;g 3\n' });
  const convert = (...args) =>
    rekindle(['convert', '--flamechart', 'a', 'b', ...args], { cwd }).stdout;
  assert.equal(convert(), 'm;f 1\nm;g 2\nm 0\nm 0\nm;g 3\n');
  assert.equal(convert('--calls', 'merge'), 'm;f 1\nm;g 5\n');
});

test('a failed gate exits 1, and still writes the picture and the report', () => {
  const cwd = folder({ a: 'm;x 500\nm;y 500\n', b: 'm;x 700\nm;y 300\n' });
  const { stdout } = rekindle(
    ['diff', 'a', 'b', '-o', 'd.png', '--fail-on-regression', '5', '--format', 'json'],
    { cwd, status: 1 },
  );
  assert.deepEqual(
    [JSON.parse(stdout).gate.passed, JSON.parse(stdout).regressions[0].name],
    [false, 'x'],
  );
  assert.equal(read(cwd, 'd.png').slice(1, 4), 'PNG');
  assert.match(refusal(['diff', 'a', 'b', '--watch', 'z'], { cwd }), /matches no function/);
});

test('repair makes up no change between a profile and its own picture or text', () => {
  const cwd = folder();
  rekindle([example('clang.perf.txt.gz'), '-o', 'p.svg'], { cwd });
  rekindle(['convert', '--headers', example('clang.perf.txt.gz'), '-o', 'p.folded'], { cwd });
  for (const before of ['p.svg', 'p.folded']) {
    const { stdout } = rekindle(
      ['diff', before, example('clang.perf.txt.gz'), '--watch', '.', '--format', 'json'],
      { cwd },
    );
    assert.deepEqual([JSON.parse(stdout).regressions, JSON.parse(stdout).gains], [[], []], before);
  }
});

test('help is given whatever word follows it', () => {
  assert.match(rekindle(['help', 'compat']).stdout, /^Usage:/);
  assert.match(rekindle(['--help', 'diff']).stdout, /^Usage:/);
});

test('wrong options and inputs say what is wrong', () => {
  const cwd = folder({ 'run.trace/x': '', 'threads/data': 'PERFILE2' });
  const cases = [
    [['--nope'], /--nope: no such option/],
    [['-q', 'diff', 'a', 'b'], /diff: no such file; a command comes before its options/],
    [['--sort', 'size'], /--sort: 'size' is not one of name\|weight/],
    [['--width'], /needs a value/],
    [['--width', '5'], /the width must be above 20/],
    [['top', '--inverted'], /this command does not take it/],
    [['--colors', 'mauve'], /there are .*colorblind/],
    [['--bgcolors', 'mauve'], /is not yellow/],
    [['--reader-option', 'pdi'], /no reader has the option 'pdi'/],
    [['--from', 'nope'], /no format is called/],
    [['-o', 'x.jpg'], /does not write \.jpg/],
    [['convert', '-o', 'x.svg'], /does not write svg/],
    [['-o', 'no/such/x.svg'], /no\/such\/x\.svg: No such file/],
    [['diff', '-'], /BEFORE and AFTER/],
    [['run.trace'], /xctrace export/],
    [['threads'], /perf record --threads.*perf script/],
    [['compat', 'nope'], /no tool is called/],
  ];
  for (const [args, message] of cases) assert.match(refusal(args, { cwd }), message);
});

test('--scale multiplies the pixels of a PNG', () => {
  const png = rekindle(['--to', 'png', '--scale', '2'], {
    input: Buffer.from(GOOD),
    encoding: 'buffer',
  }).stdout;
  assert.equal(png.readUInt32BE(16), 2400);
});

test('an output that is also the input survives a failed run, and keeps its link and mode', () => {
  const cwd = folder({ p: GOOD });
  fs.chmodSync(path.join(cwd, 'p'), 0o600);
  fs.symlinkSync('p', path.join(cwd, 'link'));
  refusal(['convert', 'p', '--focus', 'nothing', '-o', 'p'], { cwd });
  assert.match(
    shell('ulimit -f 1; rekindle p -o p', { cwd, status: 2 }).stderr,
    /p: cannot write: File too large/,
  );
  assert.equal(read(cwd, 'p'), GOOD);
  rekindle(['convert', 'p', '--focus', 'bake', '-o', 'link'], { cwd });
  assert.deepEqual(
    [read(cwd, 'p'), fs.statSync(path.join(cwd, 'p')).mode & 0o777],
    ['main;bake 30\n', 0o600],
  );
  assert.deepEqual(fs.readdirSync(cwd), ['link', 'p']);
});

test('a closed pipe ends quietly', () => {
  assert.equal(
    shell(`rekindle convert ${example('tsc.folded.gz')} | head -c 1`, { status: 141 }).stderr,
    '',
  );
});

test('an interrupt leaves no file', async () => {
  const cwd = folder();
  const watcher = fs.watch(cwd);
  const child = spawn(program, [example('tsc.folded.gz'), '--scale', '4', '-o', 'big.png'], {
    cwd,
  });
  await once(watcher, 'change');
  watcher.close();
  child.kill('SIGINT');
  assert.equal((await once(child, 'exit'))[1], 'SIGINT');
  assert.deepEqual(fs.readdirSync(cwd), []);
});

test('each limit is refused, under a cap on memory and time', () => {
  const entities = Array.from(
    { length: 9 },
    (_, i) => `<!ENTITY e${i + 1} "${`&e${i};`.repeat(10)}">`,
  ).join('');
  const cwd = folder({
    deep: `${'f;'.repeat(1_000_001)} 1\n`,
    types: `${Array.from({ length: 257 }, (_, i) => `t${i}/count`).join(' ')}\na${' 1'.repeat(257)}\n`,
    entities: `<?xml version="1.0"?><!DOCTYPE x [<!ENTITY e0 "ha">${entities}]><trace-query-result>&e9;</trace-query-result>`,
    good: GOOD,
  });
  shell('(set +o pipefail; yes "main;$(printf \'%0900d\' 0) 1" | head -c 400M) | zstd -q >bomb', {
    cwd,
  });
  shell('truncate -s 400M zeros; mkdir d; tar --zstd -cf bomb.tar.zst zeros; tar -cf d.tar d', {
    cwd,
  });
  const folderEntry = fs.readFileSync(path.join(cwd, 'd.tar')).subarray(0, 512);
  const block = shell('zstd -q', {
    input: Buffer.concat(Array(10_001).fill(folderEntry)),
    encoding: 'buffer',
  }).stdout;
  fs.writeFileSync(path.join(cwd, 'many.tar.zst'), Buffer.concat(Array(100).fill(block)));
  const cases = [
    ['rekindle batch bomb.tar.zst -o out', /times its archive's size/, 1],
    ['rekindle batch many.tar.zst -o out', /limit of (1000000 entries|1000 times)/, 1],
    ['rekindle --from pprof /dev/zero', /larger than the limit of 1024 MiB/],
    ['rekindle --from folded /dev/zero', /longer than the limit of 64 MiB/],
    ['rekindle /dev/zero', /not a profile/],
    ['rekindle deep', /deeper than the limit/],
    ['rekindle types', /more sample types than the limit/],
    ['rekindle bomb', /expands past the limit/],
    ['rekindle --from xctrace entities', /entit/],
    ['gzip <good | gzip | gzip | gzip | gzip | rekindle', /compressed more than the limit/],
    ['rekindle good --width 40000 --to png', /40000 by \d+ pixels.*lower --scale or --width/],
    ['rekindle good --nameattr /dev/zero', /larger than the limit of 64 MiB/],
  ];
  for (const [command, message, status = 2] of cases)
    assert.match(shell(`${CAPS} ${command}`, { cwd, status }).stderr, message, command);
});

test('long work shows progress on a terminal, and a picture is not written to one', () => {
  const onTerminal = (command, status = 0) =>
    shell(`script -qec "${command}" /dev/null`, { status }).stdout;
  // More than a pipe holds, so that the pause begins only once the program is reading.
  assert.match(
    onTerminal("(yes 'a 1' | head -n 50000; sleep 1; echo 'a 2') | rekindle convert"),
    /reading: 0 MiB[^]*a 50002/,
  );
  assert.match(onTerminal("echo 'a 1' | rekindle", 2), /give -o FILE/);
});

test('completion offers commands, options and their values', () => {
  const offers = (...words) =>
    shell(
      `source ${root}/src/install/completion.bash; COMP_WORDS=(rekindle ${words.join(' ')}) COMP_CWORD=${words.length}
           _rekindle rekindle '${words.at(-1)}' '${words.at(-2) ?? 'rekindle'}'; echo "\${COMPREPLY[@]}"`,
      { cwd: folder() },
    ).stdout.trim();
  assert.equal(offers('co'), 'convert compat');
  assert.equal(offers('diff', '--fail'), '--fail-on-regression --fail-on-total');
  assert.equal(offers('--theme', 'd'), 'dark');
  assert.equal(offers('--colors', 'co'), 'colorblind');
  assert.equal(offers('compat', 'guess-f'), 'guess-fold');
});

test('the example program draws two calls of one function', () => {
  const calls = framesOf(run(path.join(build, 'examples/two_calls'), []).stdout).filter(
    ({ name }) => name === 'bake',
  );
  assert.deepEqual(
    calls.map(({ x, width }) => [x, width]),
    [
      [128, 354],
      [482, 590],
    ],
  );
});

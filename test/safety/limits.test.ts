import { expect, test } from 'vitest';
import { scratch } from '../cli/run.js';
import { misses, ruby } from './batch.js';

const located = (words) => new RegExp(`^limit: .*${words}.*line: \\d+`);
const GOES_ON = [{ code: 'notice(fine)' }, /^fine$/];

test('each limit gives a located error, and the batch goes on', async () => {
  const laughs = Array.from({ length: 30 }, (_, i) => `k${i + 1}: &k${i + 1} [*k${i}, *k${i}, *k${i}]`);
  const hiera = (data) => scratch({ 'hiera.yaml': 'version: 5', 'data/common.yaml': data });
  const rows = [
    [{ code: `$a = ${'['.repeat(5000)}${']'.repeat(5000)}` }, located('nested too deeply')],
    // Too deep for the main thread's stack, so a worker takes it.
    [{ code: `notice(1${' + 1'.repeat(50_000)})` }, /^50001$/],
    [{ code: 'function f() { f() } f()' }, located('(nested too deeply|too deep)')],
    [{ code: ruby('(def f; f; end; f)') }, located('too deep')],
    [{ code: 'define d { d { ["${title}a", "${title}b"]: } } d { x: }' }, located('too many resources')],
    [{ code: 'Integer[1, 99].reduce(a) |$s, $_| { "${s}${s}" }' }, located('too large')],
    [{ code: 'Integer[1, 99].reduce([1]) |$a, $_| { $a + $a }' }, located('too large')],
    [{ code: ruby("'a' * 10**12") }, located('too large')],
    [{ code: "notice(sprintf('%999999999d', 1))" }, located('too wide')],
    [{ code: 'notice(Array(Integer[1, 9999999999]))' }, /^limit: /],
    [{ code: "lookup('k0')", environment: hiera(`k0: &k0 [a]\n${laughs.join('\n')}`) }, located('aliases')],
    [{ code: "lookup('a')", environment: hiera(`a: ${'['.repeat(5000)}`) }, located('nested too deeply')],
    [{ code: "lookup('a')", environment: hiera(`a: ${'x'.repeat(1_100_000)}`) }, located('too many bytes')],
    GOES_ON,
  ];
  const flags = ['resources=5000', 'value-size=1000000', 'file-size=1000000'].flatMap((limit) => ['--limit', limit]);
  expect(await misses(rows, { flags })).toEqual([]);
});

test('the main thread has stack for as many calls as the limit allows', async () => {
  const classes = Array.from({ length: 400 }, (_, i) => `class c${i} { include c${i + 1} }`);
  const endless = [
    'function f($n) { if $n > 0 { 1 + f($n + 1) } } f(1)',
    'function f($n) { if $n > 0 { [1].map |$x| { 1 + f($n + 1) }[0] } } f(1)',
    "function f() { inline_epp('<%= f() %>') } f()",
    `function f() { inline_template('<%= scope.call_function("f", []) %>') } f()`,
    `${classes.join('\n')} include c0`,
    ruby('(def f(n) = n > 0 ? 1 + f(n + 1) : 0; f(1))'),
    ruby('(def f(n) = n > 0 ? [1].map { 1 + f(n + 1) }.first : 0; f(1))'),
  ];
  const rows = endless.map((code) => [{ code }, located('nested too deeply \\(the limit is 350\\)')]);
  const deepest = 'function f($n) { if $n < 349 { f($n + 1) } else { $n } } notice(f(1))';
  expect(await misses([...rows, [{ code: deepest }, /^349$/]])).toEqual([]);
});

test('the main thread has stack for as much nesting as the limit allows, and chains do not count', async () => {
  const pairs = [
    ['[', ']'],
    ['{a =>', '}'],
    ['if true {', '}'],
    ['with(1) |$x| {', '}'],
    ['"${', '}"'],
  ];
  const rows = pairs.map(([open, close]) => [
    { code: `$a = ${open.repeat(200)} 1 ${close.repeat(200)}` },
    located('nested too deeply \\(the limit is 100\\)'),
  ]);
  const chains = [
    `if false { fail() } ${'elsif false { fail() } '.repeat(300)}`,
    `$a = 1${' + 1'.repeat(300)}`,
    `$a = a${'.upcase'.repeat(300)}`,
  ];
  expect(await misses([...rows, ...chains.map((chain) => [{ code: `${chain} notice(fine)` }, /^fine$/])])).toEqual([]);
});

test('the time limit stops a runaway regex and an endless loop', async () => {
  const rows = [
    [{ code: `\nnotice('${'a'.repeat(60)}!' =~ /^(?:a+)+$/)` }, /^limit: .*too many seconds.*line: 2/],
    [{ code: ruby('(begin; loop {}; rescue Exception; retry; end)') }, located('too many seconds')],
    GOES_ON,
  ];
  expect(await misses(rows, { flags: ['--limit', 'seconds=2'] })).toEqual([]);
});

test('many values that are each small enough do not exhaust the heap', async () => {
  const rows = [
    [{ code: '$a = Array(Integer[1, 200000]) Integer[1, 99999].map |$n| { $a + [$n] }' }, located('too much memory')],
    [{ code: 'Integer[1, 999999999].map |$n| { { a => [$n] } }' }, /^limit: /],
    [{ code: ruby('(kept = []; loop { kept << [0] * 200_000 })') }, located('too much memory')],
    GOES_ON,
  ];
  expect(await misses(rows, { nodeFlags: ['--max-old-space-size=256'], flags: ['--limit', 'seconds=100'] })).toEqual(
    [],
  );
});

test('a limit can be raised', async () => {
  const code = `notice(${'['.repeat(30)}${']'.repeat(30)}.size)`;
  expect(await misses([[{ code }, /^limit: .*the limit is 20/]], { flags: ['--limit', 'nesting=20'] })).toEqual([]);
  expect(await misses([[{ code }, /^1$/]], { flags: ['--limit', 'nesting=100'] })).toEqual([]);
});

test("the caller's limits reach text that a function parses", async () => {
  const rows = [
    [{ code: "parsejson('[[[[[[1]]]]]]')" }, located('JSON is nested too deeply')],
    [{ code: "stdlib::parsehocon('a = [1, 2, 3, 4, 5, 6]')" }, located('too many values')],
  ];
  expect(await misses(rows, { flags: ['--limit', 'nesting=5', '--limit', 'yaml-aliases=5'] })).toEqual([]);
});

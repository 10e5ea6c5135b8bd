// Generated and mutated inputs for Ruby, ERB and the query languages. Each must give a result or a located error.
import { readdirSync, readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import seedrandom from 'seedrandom';
import { readSnippets } from '../../scripts/record/ruby-snippets.js';
import { asPupcError } from '../../src/base/errors.js';
import { DEFAULT_LIMITS } from '../../src/base/limits.js';
import { sealedHost } from '../../src/base/sealed-host.js';
import { Source } from '../../src/base/source.js';
import { Project } from '../../src/compiler/project.js';
import { parseAnyQuery } from '../../src/inventory/index.js';
import {
  createImage,
  evaluate,
  type Image,
  inspect,
  parseTemplate,
  protect,
  renderTemplate,
  VM,
} from '../../src/ruby/index.js';
import { realMachine } from '../../src/system/machine.js';
import { withTimeLimit } from '../../src/system/time-limit.js';

const SECONDS = 5;
const LIMITS = { ...DEFAULT_LIMITS, valueSize: 100_000, callDepth: 50 };

const RUBY_VALUES = [
  ...['nil', 'true', '0', '1', '-1', '2', '3', '-7', '300', '2**64', '-2**64', '1.5', '-0.0', '(0.0/0)', '(1.0/0)'],
  ...['+""', '+"a"', '+"a b\\nc"', '+"é😀"', '+"\\xff"', '"\\xe9".b', '+"%s"', '+"12"', ':a', ':+', '/a/', '/(b)|/'],
  ...['[]', '[3, 1, 2]', '[nil, "a"]', '[[1, 2], [3]]', '({})', '({a: 1})', '({"a" => [1]})', '(1..3)', '(3...1)'],
  ...['(..2)', '("a".."c")', '(1.0..2.5)', 'Object.new', 'String', 'Kernel', '->(x) { x }', 'Time.at(0).utc'],
  ...['[1, 2].each', 'Set[1]', '"ab".match(/(?<n>a)(x)?/)', 'Struct.new(:a).new(1)', 'RuntimeError.new("x")'],
  ...['[1].tap { |a| a << a }', '{}.tap { |h| h[1] = h }', 'IPAddr.new("10.0.0.0/30")', 'Date.new(2020, 1, 31)'],
];
const RUBY_RECEIVERS = [
  ...RUBY_VALUES,
  ...['Array', 'Hash', 'Integer', 'Regexp', 'Range', 'Time', 'Date', 'File', 'Dir', 'Math', 'Random', 'Struct', 'ENV'],
  ...['Class.new', 'JSON', 'YAML', 'Base64', 'CGI', 'URI', 'Digest::MD5', 'SecureRandom', 'Shellwords', 'IPAddr'],
  ...['URI("http://a/b?c")', 'Pathname.new("/a/b")', 'StringIO.new(+"a\\nb")', 'StringScanner.new("a b")'],
  ...['OpenStruct.new(a: 1)', 'Random.new(1)', '1.method(:+)', 'Digest::SHA1.new', 'ERB.new("a")'],
];
const RUBY_BLOCKS = ['', '', '', ' { |a| a }', ' { |a, b| b }', ' { nil }', ' { [1] }', ' { "x" }', ' { break }'];
const RUBY_LIBRARIES = `%w[set ipaddr date time json yaml base64 cgi uri digest securerandom shellwords pathname stringio
  strscan ostruct erb].each { |name| require name }`;
const RUBY_WORDS = [
  ...'return break next redo yield super self end do rescue ensure defined? in if * ** & &. :: ||= = , ( ) { } [ ]'.split(
    ' ',
  ),
  ...RUBY_VALUES,
];
const ERB_PARTS = [
  ...[
    '<%',
    '<%=',
    '<%-',
    '<%#',
    '<%%',
    '%>',
    '-%>',
    '%%>',
    '%',
    '-',
    '\n',
    '\r\n',
    ' ',
    'a',
    '"',
    "'",
    '\\',
    '#{',
    '}',
  ],
  ...['é', '\udcff', '\0', '\ufeff', '<%= 1 %>', '<% if true -%>', '<% end %>', '<% [1].each do |x| %>', '<% else %>'],
  ...['<% # c %>', '<%= <<X %>', '\nX\n', '=begin', '__END__', '<% return %>', '<% break %>', '<%# coding: binary %>'],
];
const QUERY_WORDS = [
  ...'and or not in is null ! = != ~ ~> < >= ( ) [ ] { } , . * # @ @@ " \' \\ count() limit offset order by group desc'.split(
    ' ',
  ),
  ...['from', 'extract', 'nodes', 'resources', 'facts', 'certname', 'value', 'path', 'parameters', 'match("(")'],
  ...['"("', '""', '[]', '{}', '[[]]', '-1', '1.5', '1e999', '99999999999999999999', 'true', '"from"', '"and"', '"="'],
];

export function chance(seed) {
  const random = seedrandom(String(seed));
  const below = (count) => Math.floor(random() * count);
  return { below, pick: (list) => list[below(list.length)] };
}

/** Drops, doubles, swaps or replaces a few tokens. */
export function mutated(text, words, { below, pick }) {
  const tokens = text.match(/"[^"\\\n]*"|\w+[?!]?|\s+|./gs) ?? [];
  for (let left = 1 + below(2); left > 0; left--) {
    const at = below(tokens.length);
    tokens[at] = pick(['', pick(words), pick(words), pick(tokens), `${tokens[at]} ${pick(words)}`]);
  }
  return tokens.join('');
}

/** What is wrong with the way that the work ended, if anything. */
export function faultOf(work, { mayLoop = false, hasPlace = () => true } = {}) {
  try {
    return withTimeLimit(SECONDS, () => [work()]) || mayLoop ? undefined : 'does not end';
  } catch (thrown) {
    const error = asPupcError(thrown);
    if (error.kind === 'internal') return `${error.message} ${error.cause?.stack?.split('\n')[1]?.trim()}`;
    return hasPlace(error) ? undefined : `no place for: ${error.message}`;
  }
}

const isLocated = ({ location }) => location.line >= 1;

export function* faultsAmong(count, generate, check) {
  for (let i = 0; i < count; i++) {
    const input = generate();
    const fault = check(input);
    if (fault) yield { input, fault };
  }
}

let image: Image | undefined;

export function newVm() {
  image ??= createImage();
  return new VM(sealedHost({ limits: LIMITS }), image);
}

export function runRuby(code, vm = newVm()) {
  return protect(vm, () => inspect(vm, evaluate(vm, new Source('fuzz.rb', code))));
}

/** Any method of any built-in object, with any arguments. */
export function* callFaults(seed, count) {
  const { pick } = chance(seed);
  const endless = /^(cycle|loop|step|upto|downto|times|sleep|repeated_\w+)$/;
  // Loading the libraries costs far more than a call, so the calls share an interpreter.
  const vm = newVm();
  runRuby(RUBY_LIBRARIES, vm);
  const calls = RUBY_RECEIVERS.flatMap((code) => {
    const own = `r = (${code}); r.methods - (r.is_a?(Module) && r.name ? Class.new : Object.new).methods`;
    return JSON.parse(runRuby(`(${own}).sort.map { |name| [name.to_s, r.method(name).arity] }`, vm))
      .filter(([name]) => !endless.test(name))
      .flatMap(([name, arity]) =>
        (arity < 0 ? [0, 1, 1, 1, 2, 2, 3] : arity > 0 ? [arity, arity] : [0]).map((count) => [
          `(${code}).__send__(:"${name}"`,
          count,
        ]),
      );
  });
  const generate = () => {
    const [call, length] = pick(calls);
    const args = Array.from({ length }, () => `, ${pick(RUBY_VALUES)}`);
    return `${call}${args.join('')})${pick(RUBY_BLOCKS)}`;
  };
  yield* faultsAmong(count, generate, (code) => faultOf(() => runRuby(code, vm)));
}

export function* rubyFaults(seed, count) {
  const random = chance(seed);
  const snippets = readdirSync('fixtures/ruby')
    .filter((name) => name.endsWith('.txt') && name !== 'openssl.txt')
    .flatMap((name) => readSnippets(readFileSync(`fixtures/ruby/${name}`, 'utf8')));
  const generate = () => {
    const { prelude, code } = random.pick(snippets);
    return `${prelude}\n${mutated(code, RUBY_WORDS, random)}`;
  };
  const check = (code, vm = newVm()) => {
    // An error from code that Ruby shares with Puppet has its place in the trace, where the embedder looks for it.
    const hasPlace = (error) => isLocated(error) || vm.traces.get(error)?.length > 0;
    let result = null;
    const run = () => {
      result = protect(vm, () => evaluate(vm, new Source('fuzz.rb', code)));
    };
    // No line of the code asks for the result to be printed.
    const print = () => protect(vm, () => inspect(vm, result));
    return faultOf(run, { mayLoop: true, hasPlace }) ?? faultOf(print, { mayLoop: true });
  };
  yield* faultsAmong(count, generate, check);
}

export function* erbFaults(seed, count) {
  const { below, pick } = chance(seed);
  const generate = () => Array.from({ length: 1 + below(9) }, () => pick(ERB_PARTS)).join('');
  const render = (text, vm = newVm()) =>
    protect(vm, () => renderTemplate(vm, parseTemplate(new Source('fuzz.erb', text)), vm.main));
  yield* faultsAmong(count, generate, (text) => faultOf(() => render(text), { hasPlace: isLocated }));
}

export function* queryFaults(seed, count) {
  const random = chance(seed);
  const folder = resolve('fixtures/inventory');
  const { fleet } = new Project({ directory: `${folder}/environment`, inventory: `${folder}/facts` }, realMachine());
  fleet.settle();
  const written = readFileSync(`${folder}/answers.jsonl`, 'utf8')
    .trim()
    .split('\n')
    .flatMap((line) => /^\w+\('((?:[^'\\]|\\.)*)'/.exec(JSON.parse(line).call)?.[1] ?? []);
  const trees = written.flatMap((text) => {
    try {
      return [JSON.stringify(parseAnyQuery(text, 0))];
    } catch {
      return [];
    }
  });
  // Only lists have places, so the message quotes a bare word that stands for a clause.
  const hasPlace = ({ span, message }) => span !== undefined || /^\S.* is not well-formed/.test(message);
  const generate = () => mutated(random.pick(random.pick([written, trees])), QUERY_WORDS, random);
  yield* faultsAmong(count, generate, (text) => faultOf(() => fleet.answer(parseAnyQuery(text, 0)), { hasPlace }));
}

import { expect, test } from 'vitest';
import { DEFAULT_LIMITS } from '../../src/base/limits.js';
import { sealedHost } from '../../src/base/sealed-host.js';
import { Source } from '../../src/base/source.js';
import { createImage, evaluate, inspect, protect, VM } from '../../src/ruby/index.js';

const image = createImage({ preloaded: ['set', 'time'] });

function run(code, parts = {}, vm = new VM(sealedHost(parts), image)) {
  return protect(vm, () => inspect(vm, evaluate(vm, new Source('test.rb', code))));
}

function kindOfFailure(code, parts) {
  try {
    return run(code, parts);
  } catch (error) {
    return error.kind;
  }
}

test.each([
  '"ab" * 600',
  's = +"a"; loop { s << s }',
  '"a".ljust(2000)',
  '("a" * 100).gsub("a", "b" * 100)',
  '("a" * 100).gsub(/a/) { "b" * 100 }',
  '(["a" * 100] * 100).join',
  '["a"].pack("a2000")',
  '"a".unpack("C2000")',
  '[0] * 2000',
  'Array.new(2000)',
  '[][2000] = 1',
  '[].fill(0, 0, 2000)',
  '[].insert(2000, 1)',
  'a = [1]; loop { a += a }',
  'a = []; loop { a.unshift(1) }',
  '[1].values_at(0..2000)',
  '([[0] * 100] * 100).flatten',
  '([0] * 100).product([0] * 100)',
  '(1..2000).to_a',
  '(1..).map { |i| i }',
  '[1].cycle.to_a',
  '("a".."zzz").to_a',
  'h = {}; 2000.times { |i| h[i] = i }',
  's = Set[]; 2000.times { |i| s << i }',
  '3**2000',
  '1 << 2000',
  'Random.bytes(2000)',
])('%s stops at the limit on sizes, past any rescue', (code) => {
  const limits = { ...DEFAULT_LIMITS, valueSize: 1000 };
  expect(kindOfFailure(`begin; ${code}; rescue Exception; end`, { limits })).toBe('limit');
});

test.each([
  '(-8) ** 0.5',
  '"a".encode("Shift_JIS")',
  '"a".encode("UTF-16LE").size',
  'Date.new(1500, 1, 1)',
  'Date.new(2020).julian',
  'Date.iso8601("2020-01")',
  'DateTime.new(2020, 1, 1, 1.5)',
  'Marshal.load(Marshal.dump(1), freeze: true)',
  'RbConfig::CONFIG["sysconfdir"]',
  'File.open("/a", crlf_newline: true)',
  'require "tempfile"; Tempfile.create { |f| f << "a\\r\\n"; File.read(f.path, mode: "rt") }',
  'require "fileutils"; FileUtils.touch("/a", nocreate: true)',
  'require "uri"; URI("http://u:p@a.test").password << "x"',
  'require "uri"; URI.encode_www_form_component("é", "ISO-8859-1")',
  'require "net/http"; Net::HTTP.new("a.test", 80, "proxy.test")',
  'Time.parse("12 Feb 1997 155704")',
  'e = Enumerator.new { |y| loop { y << 1 } }; 2000.times { e.next }',
])('%s is refused, not guessed', (code) => {
  expect(kindOfFailure(`begin; ${code}; rescue Exception; end`)).toBe('unsupported');
});

const CHANGES = {
  '+" aab\\n"': `<<("c") concat("c") prepend("c") insert(0,"c") replace("c") []=(0,"c") slice!(0) clear setbyte(0,1)
    upcase! swapcase! strip! lstrip! rstrip! chomp! chop! squeeze! reverse! succ! tr!("a","b") tr_s!("a","b")
    delete!("a") delete_prefix!("\\s") delete_suffix!("\\n") sub!("a","b") gsub!(/a/){"b"} encode!("BINARY")
    force_encoding("BINARY")`,
  '[3, [1], nil, 3]': `<<(1) push(1) unshift(1) insert(1,1) concat([1]) replace([]) []=(0,1) fill(1) pop shift clear
    delete(3) delete_at(0) slice!(0,1) compact! uniq! flatten! reverse! rotate! shuffle! map!{1} select!{} reject!{1}
    keep_if{} delete_if{1} sort!{0} sort_by!{0}`,
  '{a: 1, b: nil}': `[]=(1,1) delete(:a) shift clear replace({}) merge!(c:1) compact! select!{} reject!{1} keep_if{}
    delete_if{1} transform_keys!{1} transform_values!{1} rehash compare_by_identity`,
};

test.each(Object.entries(CHANGES))(
  'each change to %s tells its watcher, and fails once it is frozen',
  (value, calls) => {
    for (const call of calls.split(/\s+/)) {
      const vm = new VM(sealedHost(), image);
      let isTold = false;
      evaluate(vm, new Source('test.rb', `$value = ${value}`)).watcher = {
        changing: () => {
          isTold = true;
        },
      };
      run(`$value.${call}`, {}, vm);
      expect(isTold, call).toBe(true);
      expect(() => run(`(${value}).freeze.${call}`), call).toThrow("can't modify frozen");
    }
  },
);

test('the clock and chance come from the host', () => {
  const now = () => Date.UTC(2021, 2, 4, 5, 6, 7, 250);
  expect(run('[Time.now, Date.today.to_s, Time.parse("10:00")]', { now })).toBe(
    '[2021-03-04 05:06:07.25 +0000, "2021-03-04", 2021-03-04 10:00:00 +0000]',
  );
  const draw = (chance) => run('[rand, (1..20).to_a.shuffle, Random.new.rand]', { random: () => chance });
  expect(draw(0.25)).toBe(draw(0.25));
  expect(draw(0.25)).not.toBe(draw(0.5));
});

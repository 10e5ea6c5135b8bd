import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { PupcError } from '../../src/base/errors.js';
import { FileStore } from '../../src/base/file-store.js';
import { MemoryFiles } from '../../src/base/files.js';
import { NO_OUTSIDE_WORLD, sealedHost } from '../../src/base/sealed-host.js';
import { Source } from '../../src/base/source.js';
import {
  createImage,
  evaluate,
  inspect,
  loadFile,
  parseTemplate,
  protect,
  RObject,
  renderTemplate,
  str,
  VM,
} from '../../src/ruby/index.js';

const image = createImage();
const storeOf = (files) => new FileStore(new MemoryFiles(files), { roots: ['/code'] });
const newVm = (host = {}) => new VM(sealedHost({ files: storeOf({}), ...host }), image);

function run(code, host = {}) {
  const vm = newVm(host);
  return protect(vm, () => inspect(vm, evaluate(vm, new Source('/code/main.rb', code))));
}

function failure(body) {
  try {
    body();
  } catch (error) {
    return error;
  }
  throw new Error('It did not fail');
}

describe('what pupc lacks', () => {
  test.each([
    ['ObjectSpace', 'constant ObjectSpace'],
    ['defined?(Ractor)', 'constant Ractor'],
    ['Math.erf(1)', 'method Math.erf'],
    ['"a".respond_to?(:to_c)', 'method String#to_c'],
    ['require "ripper"', "library 'ripper'"],
    ['require "pathname"; Pathname("a").mountpoint?', 'method Pathname#mountpoint?'],
    ['Thread.new {}', 'threads'],
  ])('%s cannot be rescued', (code, what) => {
    const error = failure(() => run(`def m\n${code}\nrescue Exception\nensure\nreturn 1\nend; m`));
    expect(error).toMatchObject({ kind: 'unsupported', message: `pupc does not support Ruby's ${what}` });
    expect(error.location).toMatchObject({ file: '/code/main.rb', line: 2 });
  });

  test('a name that Ruby lacks too is an ordinary error, with a hint', () => {
    expect(run('["a".upcsae] rescue $!.class')).toBe('NoMethodError');
    expect(run('begin; require "net/ldap"; rescue LoadError; 1; end')).toBe('1');
    expect(failure(() => run('"a".upcsae')).hint).toBe("Did you mean 'upcase'?");
  });
});

describe('VMs', () => {
  test('share code and nothing else', () => {
    const files = storeOf({
      '/code/a.rb':
        'seen = [defined?(X), $g, "a".size, Integer.instance_variables]; X = $g = 1; class String; def size = 9; end; Integer.instance_variable_set(:@a, 1); seen << "a".size',
    });
    for (const vm of [newVm({ files }), newVm({ files })]) {
      expect(inspect(vm, loadFile(vm, '/code/a.rb'))).toBe('[nil, nil, 1, [], 9]');
    }
  });

  test('stop endless recursion', () => {
    expect(failure(() => run('def m = m; begin; m; rescue SystemStackError; end')).kind).toBe('limit');
  });

  test("let Ruby rescue the embedder's errors, and pass on those that it does not", () => {
    const vm = newVm();
    const error = new PupcError('bad', { rubyClass: 'ArgumentError' });
    vm.classes.object.defineNative('fails', [
      0,
      0,
      () => {
        throw error;
      },
    ]);
    const result = (code) => protect(vm, () => inspect(vm, evaluate(vm, new Source('a.rb', code))));
    expect(result('fails rescue $!')).toBe('#<ArgumentError: bad>');
    expect(failure(() => result('begin; fails; rescue; raise; end'))).toBe(error);
  });
});

describe('files', () => {
  const files = () =>
    storeOf({
      '/code/lib/a.rb': '$n = ($n || 0) + 1; require_relative "b"; autoload :C, "c"',
      '/code/lib/b.rb': 'B = [__FILE__, __dir__]',
      '/code/lib/c.rb': 'C = 3',
      '/code/bad.rb': '# é\nx = (',
      '/code/data': 'text',
      '/elsewhere/data': 'hidden',
    });

  test('are required once, by $LOAD_PATH', () => {
    const code =
      '$: << "/code/lib"; [require("a"), require("a.rb"), require_relative("lib/a"), load("a.rb"), $n, B, C]';
    expect(run(code, { files: files() })).toBe('[true, false, false, true, 2, ["/code/lib/b.rb", "/code/lib"], 3]');
  });

  test('report a syntax error at its place', () => {
    const error = failure(() => run('load "/code/bad.rb"', { files: files() }));
    expect([error.kind, error.location.file, error.location.line]).toEqual(['syntax', '/code/bad.rb', 2]);
  });

  test('outside the sandbox do not exist, and cannot be read', () => {
    expect(run('File.exist?("/elsewhere/data")', { files: files() })).toBe('false');
    for (const code of ['File.read("/elsewhere/data")', 'Dir.children("/elsewhere")', 'load "/elsewhere/data"']) {
      expect(failure(() => run(`${code} rescue nil`, { files: files() })).kind).toBe('sandbox');
    }
  });

  test('change only in the memory of one VM', () => {
    const host = { files: files() };
    expect(run('File.write("/code/data", "!", mode: "a"); File.read("/code/data")', host)).toBe('"text!"');
    expect(run('File.read("/code/data")', host)).toBe('"text"');
  });
});

describe('the outside world', () => {
  const outside = {
    run: ({ argv, input }) => ({ status: 3, stdout: argv.join('|') + (input ?? ''), stderr: 'e' }),
    resolve: ({ name, type }) =>
      ({ A: [['192.0.2.1']], MX: [['10', `mail.${name}`]], PTR: [[`of.${name}`]] })[type] ?? [],
    fetch: ({ method, url, body }) => ({
      status: url.endsWith('no') ? 404 : 200,
      headers: { Kind: 'k' },
      body: `${method} ${url}${body ?? ''}`,
    }),
  };

  test.each([
    ['[`a b`, $?.exitstatus, system("a", "b")]', '["/bin/sh|-c|a b", 3, false]'],
    ['require "open3"; Open3.capture3("a", "b", stdin_data: "<").first(2)', '["a|b<", "e"]'],
    [
      'require "resolv"; [Resolv.getaddress("a.test"), Resolv.getname("192.0.2.1")]',
      '["192.0.2.1", "of.1.2.0.192.in-addr.arpa"]',
    ],
    [
      'require "resolv"; Resolv::DNS.open { |d| d.getresources("a.test", Resolv::DNS::Resource::IN::MX).map { [_1.preference, _1.exchange.to_s] } }',
      '[[10, "mail.a.test"]]',
    ],
    [
      'require "socket"; Socket.getaddrinfo("a.test", nil, nil, Socket::SOCK_STREAM)',
      '[["AF_INET", 0, "192.0.2.1", "192.0.2.1", 2, 1, 6]]',
    ],
    [
      'require "net/http"; r = Net::HTTP.post(URI("https://a.test/p?q"), "!"); [r.code, r["kind"], r.body, Net::HTTPSuccess === r]',
      '["200", "k", "POST https://a.test:443/p?q!", true]',
    ],
    [
      'require "net/http"; h = Net::HTTP.new("a.test"); got = []; h.get("/a") { got << _1 }; h.request_get("/b") { |r| r.read_body { got << _1 } }; got',
      '["GET http://a.test:80/a", "GET http://a.test:80/b"]',
    ],
    [
      'require "open-uri"; [URI.open("http://a.test/").read, (URI.open("http://a.test/no") rescue $!.message)]',
      '["GET http://a.test/", "404 Not Found"]',
    ],
  ])('%s goes through the host', (code, expected) => {
    expect(run(code, { outside })).toBe(expected);
    expect(failure(() => run(code, { outside: NO_OUTSIDE_WORLD })).kind).toBe('sandbox');
  });
});

describe('templates', () => {
  class Variables extends RObject {
    override getIvar(name) {
      return super.getIvar(name) ?? (name === '@known' ? str('yes') : undefined);
    }
  }

  function render(text) {
    const vm = newVm();
    return protect(vm, () =>
      renderTemplate(vm, parseTemplate(new Source('/code/t.erb', text)), new Variables(vm.classes.object)),
    ).text;
  }

  test('fetch instance variables lazily', () => {
    expect(render('<%= [@known, @no, defined?(@known), defined?(@no), instance_variable_get(:@known)] %>')).toBe(
      '["yes", nil, "instance-variable", nil, "yes"]',
    );
  });

  test("report errors at the template's own line and column", () => {
    expect(failure(() => render('é😀\n<%# a\nb -%>\n é <%= @no.size %>')).location).toEqual({
      file: '/code/t.erb',
      line: 4,
      column: 12,
    });
    expect(failure(() => render('a\n<% if 1 %>\n<%= ) %>\n<% end %>')).location.line).toBe(3);
  });

  test('keep any text as it is', () => {
    const character = fc.oneof(
      fc.string({ unit: 'binary', maxLength: 1 }),
      fc.constantFrom(...'\\"#{@$\r\n\0%>-', '\udcff', '\n__END__\n'),
    );
    const text = fc.array(character).map((parts) => parts.join(''));
    fc.assert(
      fc.property(text, (sample) => void expect(render(sample.replaceAll('<%', '<%%'))).toBe(sample)),
      { seed: 1, numRuns: 300 },
    );
  });
});

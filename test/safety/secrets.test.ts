import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { MemoryFiles } from '../../src/base/files.js';
import { ParseCache } from '../../src/base/parse-cache.js';
import { openProject, realMachine } from '../../src/system/machine.js';
import { SecretFinder } from '../../src/text/secret-finder.js';
import { Redactor } from '../../src/text/secrets.js';

const MODULE = {
  'templates/parts.erb':
    "# Managed by Puppet\nhost = <%= @host %>\nsize = <%= 512 * 1024 %>\npass = <%= @s.split(':').last.reverse %>\n",
  'templates/digest.erb':
    "<% require 'digest' -%>\nuser = web\nhash = <%= Digest::SHA384.hexdigest(scope['s'] + 'salt') %>\n",
  'templates/nested.erb': "outer = <%= @s %>\n<%= scope.call_function('template', ['m/header.erb']) %>",
  'templates/header.erb': '[main]\nmanaged = by puppet\n',
  'templates/header.epp': '[main]\nmanaged = by puppet\n<% if false { %>never<% } -%>\n',
  'templates/parts.epp': '<%- | $pass | -%>\n[main]\nmanaged = by puppet\npass = <%= $pass %>\n',
  'lib/puppet/functions/m/login.rb': `Puppet::Functions.create_function(:'m::login') do
    def login(user, pass) = "machine #{user} password #{pass.tr('a-zA-Z', 'n-za-mN-ZA-M')}"
  end`,
};

/** Compiles code in which `$s` is a secret. */
function compile(secret, code, mayFail = false) {
  const files = new MemoryFiles(
    Object.fromEntries(Object.entries(MODULE).map(([path, text]) => [`/code/modules/m/${path}`, text])),
  );
  const project = openProject({ directory: '/code' }, realMachine(files, new ParseCache()));
  const prelude = `$host = 'db.example.com' $s = Sensitive('${secret}').unwrap`;
  const outcome = project.compile(project.requestFor({ os: 'debian-12', code: `${prelude}\n${code}` }));
  if (outcome.error && !mayFail) throw outcome.error;
  return outcome;
}

function shown(secret, expression) {
  const { catalog, secrets } = compile(secret, `notify { 'n': message => ${expression} }`);
  const message = catalog.resources.find(({ title }) => title === 'n').parameters.get('message');
  return new Redactor(secrets, 'whole').hide(String(message));
}

describe('what is made from a secret is secret, and the text around it is not', () => {
  test.each([
    ['UzNDUkVUb25l', '"pw=${base64(decode, $s)}"', 'pw=[redacted]'],
    ['cEAkJCB3MCByZCE=', '"pw=${base64(decode, $s)}"', 'pw=[redacted]'],
    ['UzNDUkVUb25l', '"pw=${String(Binary($s), "%s")}"', 'pw=[redacted]'],
    [
      '{"user":"robert","pass":"S3CRETone"}',
      '"pass=${parsejson($s)[pass]} user=${parsejson($s)[user]}"',
      'pass=[redacted] user=[redacted]',
    ],
    ['pin: 48151623', '"pin=${parseyaml($s)[pin]}"', 'pin=[redacted]'],
    ['admin:S3CRETone', '"pw=${split($s, ":")[1]}"', 'pw=[redacted]'],
    ['S3CRETp@ss/w+rd', 'regsubst("url=db://web:${s}/x path=here", "@", "%40")', 'url=db://web:[redacted]x path=here'],
    ['S3CRETone', 'sprintf("pw=%.6s for %s", $s, $host)', 'pw=[redacted] for db.example.com'],
    ['S3CRETone', '"pw=${$s[2, 5]}"', 'pw=[redacted]'],
    ['admin:S3CRETone', 'if $s =~ /:(\\w+)/ { "pw=${1}" }', 'pw=[redacted]'],
    ['admin:S3CRETone', '$s ? { /:(\\w+)/ => "pw=${1}" }', 'pw=[redacted]'],
    ['admin:S3CRETone', '$s.match(/:(\\w+)/)[1]', '[redacted]'],
    ['S3CRETone', '$s.split("").reverse_each.map |$c| { $c }.join', '[redacted]'],
    ['S3CRETone', '$s.map |$c| { $c.upcase }.reverse_each.map |$c| { $c }.join', '[redacted]'],
    ['S3CRETone', '$s.reduce("") |$memo, $c| { "${c}${memo}" }', '[redacted]'],
    ['S3CRETone', '"Basic ${base64(encode, "web:${s}", strict)}"', 'Basic [redacted]'],
    ['S3CRETone', '"hash=${sha256("salt${s}")}"', 'hash=[redacted]'],
    ['db://web:S3CRETone@db/x', '"pw=${URI($s).userinfo}"', 'pw=[redacted]'],
    ['48151623', '"next=${Integer($s) + 7}"', 'next=[redacted]'],
    [
      'S3CRETone',
      'stdlib::to_json({ host => $host, pass => $s, on => true })',
      '{"host":"db.example.com","pass":"[redacted]","on":true}',
    ],
    ['S3CRETone', '"${Sensitive("# Header\\n").unwrap}a = b"', '# Header\na = b'],
    ['dGhlIGRlZmF1bHQgczNjcmV0IHZhbHVl', '"pw=${base64(decode, $s)}"', 'pw=[redacted]'],
    ['S3CRETone', 'm::login($host, $s)', 'machine db.example.com password [redacted]'],
    [
      'admin:S3CRETone',
      'template("m/parts.erb")',
      '# Managed by Puppet\nhost = db.example.com\nsize = 524288\npass = [redacted]\n',
    ],
    ['S3CRETone', 'template("m/digest.erb")', 'user = web\nhash = [redacted]\n'],
    ['S3CRETone', 'template("m/nested.erb")', 'outer = [redacted]\n[main]\nmanaged = by puppet\n'],
    [
      'S3CRETone:S3CRETtwo',
      'inline_template("pw = <%= @s[0, 9] %>\\nid = <%= @s[10..] %>")',
      'pw = [redacted]\nid = [redacted]',
    ],
    ['S3CRETone', 'inline_template("pass = <%= @s.succ %>")', 'pass = [redacted]'],
    ['S3CRETone', "inline_epp('pass = <%= $s[1, -1] %>')", 'pass = [redacted]'],
    [
      'S3CRETone',
      'epp("m/parts", { pass => Sensitive($s) }).unwrap',
      '[main]\nmanaged = by puppet\npass = [redacted]\n',
    ],
  ])('%s in %s', (secret, expression, expected) => expect(shown(secret, expression)).toBe(expected));

  test.each([
    ['a test of its form', 'if $s =~ /^ssh-rsa/ { }'],
    ['its length', '$n = length("${s}${"x".sprintf}")'],
    ['a Deferred call', '$d = Deferred("upcase", [$s])'],
    ['a template that put in nothing', '$t = Sensitive(epp("m/header")) $u = Sensitive(template("m/header.erb"))'],
    ['a Sensitive result of EPP', '$t = epp("m/parts", { pass => Sensitive($s) })'],
    ['a hash that is merged and printed', '$t = String({ a => $s } + { b => $host })'],
  ])('nothing more is secret after %s', (_, code) => {
    expect([...compile('ssh-rsa S3CRETone', code).secrets]).toEqual(['ssh-rsa S3CRETone']);
  });

  test.each([
    ['is wrapped once more', 'Sensitive(epp("m/parts", { pass => Sensitive($s) })).unwrap.unwrap'],
    ['has a part too short to be found', 'inline_epp("pin<%= Sensitive(12) %>").unwrap'],
    ['is literal, but is unwrapped', 'Sensitive(epp("m/header")).unwrap'],
  ])('the whole of a template is secret where it %s', (_, expression) => {
    expect(shown('S3CRETone', expression).trim()).toBe('[redacted]');
  });

  test.each([
    ['{"user": "web", "pass": S3CRETone}', 'parsejson($s)'],
    ['admin:S3CRETone', 'inline_template("<%= Integer(@s.split(%q(:)).last) %>")'],
  ])('an error quotes nothing of %s', (secret, code) => {
    const { error, secrets } = compile(secret, code, true);
    expect(error.message).toContain('S3CRET');
    expect(new Redactor(secrets, 'whole').hide(error.message)).not.toContain('S3CRET');
  });

  test('no piece of a random secret survives a chain of steps', () => {
    const steps = [
      '.upcase',
      '.split("-")[1]',
      '.regsubst("[aeiou]", "%40", "G")',
      '[1, -1]',
      '.then |$x| { base64(encode, $x, strict) }',
      '.strip',
    ];
    const half = fc.stringMatching(/^[g-z]{4}[0-9][G-Z]{4}[g-z]{3}$/);
    const property = fc.property(half, half, fc.shuffledSubarray(steps, { minLength: 1 }), (one, other, chain) => {
      const made = chain.reduce(
        (code, step) => (step.includes('split') ? code : `(${code})${step}`),
        chain.includes(steps[1]) ? `$s${steps[1]}` : '$s',
      );
      expect(shown(`${one}-${other}`, `["word = ", ${made}].join`)).toBe('word = [redacted]');
    });
    fc.assert(property, { seed: 1, numRuns: 60 });
  });
});

test('the finder covers each place of each secret', () => {
  const text = (minLength, maxLength) => fc.string({ unit: fc.constantFrom('a', 'b'), minLength, maxLength });
  const property = fc.property(fc.array(text(4, 6), { maxLength: 3 }), text(0, 30), (secrets, whole) => {
    const finder = new SecretFinder();
    for (const secret of secrets) finder.add(secret);
    const ranges = finder.rangesIn(whole);
    const isCovered = (at) =>
      secrets.some((one) => whole.slice(Math.max(0, at + 1 - one.length), at + one.length).includes(one));
    for (let at = 0; at < whole.length; at++)
      expect(ranges.some(([start, end]) => start <= at && at < end)).toBe(isCovered(at));
  });
  fc.assert(property, { seed: 1 });
});

test('secrets that start alike are each found in another spelling, and a near miss is not', () => {
  const redactor = new Redactor(['token-alpha-17', 'token-alpha-2304', 'token-alpha-99']);
  expect(redactor.hide('a TOKEN_ALPHA_2304 b TOKEN_ALPHA_55 c TOKEN_ALPHA_99')).toBe(
    'a [redacted] b TOKEN_ALPHA_55 c [redacted]',
  );
});

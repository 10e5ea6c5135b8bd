// Seeded questions for real Ruby, made of the pieces where implementations tend to differ.
import fc from 'fast-check';

const pick = (...items) => fc.constantFrom(...items);
const words = (text) => text.split(' ');
const glued = (pieces, maxLength, minLength = 1) =>
  fc.array(pick(...pieces), { minLength, maxLength, size: 'max' }).map((parts) => parts.join(''));
const joined = (...parts) => fc.tuple(...parts).map((texts) => texts.join(''));
const ask = (name, ...args) => fc.tuple(fc.constant(name), ...args);

const REGEX_PIECES = [
  ...words(
    'a b B é . ^ $ | * + ? *? ++ {2} {,2} {1,}? { \\A \\z \\Z \\b \\B \\d \\W \\s \\h \\R \\K \\n \\. \\- \\x41 \\u00e9 ( ) [ ]',
  ),
  ...words(
    '(a) (b|1) (?:ab) (?i) (?i:b) (?-i:a) (?m:.) (?=a) (?!b) (?<=a) (?<!b) (?>a+) (?<n>[ab]) (?#c) ([ab])\\1 \\p{Alpha} \\p{^Lu}',
  ),
  ...words(
    '[a-c] [^a] []a] [\\w-] [\\w-.] [[:alpha:]-x] [a-\\d] [a-c-e] [a\\S] [^\\Wa] [a-z&&[^b]] [[:alpha:]] [[:^space:]] [[:punct:]] [a[1-2]] [-a] [b-a] # /',
  ),
  ' ',
];
const regex = glued(REGEX_PIECES, 4);
const { nested } = fc.letrec((tie) => ({
  nested: fc.oneof(
    { maxDepth: 3 },
    pick(...words('a a b . [ab] \\1 (a) (b*) \\b'), ''),
    joined(tie('nested'), pick('', '', '|'), tie('nested')),
    joined(pick(...words('( ( ( (?: (?> (?=')), tie('nested'), pick(...words(') ) )? )* )+ )*? ){2} ){1,2}'))),
  ),
}));
const advanced = pick(
  ...words(
    '(a)?(?(1)b|1) (?<p>a\\g<p>?b) (a|b)\\g<1> (?~ab) a(?~,)b (?<n>a)|(?<n>b)\\k<n> (?i)(a)\\1 (?<=(a))b\\1? (?<!a)(.)\\k<-1> \\G. a{2,1}a \\X',
  ),
);
const regexFlags = pick('', '', '', 'i', 'm', 'x', 'mix');
const subject = glued([...'aaabbAB1é-. \n,', '😀'], 8, 0);
const simpleRegex = pick(...words('a a* , (,) (a)|(b) \\s* \\b ^ $ (?=a) (?<n>a)(b)? . \\Ga a\\Kb'), '', ' ');

const numberText = glued([...'0011789_.e-+ xbaf', '0x', '0b', '0o', 'p', '\n', '12345678901234567890'], 6);
const number = fc.oneof(
  pick(
    0,
    1,
    -1,
    7,
    -8,
    255,
    -256,
    65,
    1234567,
    '12',
    '0x1f',
    '1.5',
    'é',
    null,
    0.5,
    2.5,
    5.015,
    1e-7,
    1e21,
    0.000099999995,
    -0.001,
  ),
  fc.integer({ min: -99999, max: 99999 }).map((n) => n / 1000),
  fc.double({ noNaN: true, noDefaultInfinity: true }).filter((n) => n !== 0),
);
const directive = joined(
  pick('%'),
  glued([...' #+-0'], 2, 0),
  pick('', '', '1', '8', '14'),
  pick('', '', '.', '.2', '.5', '.20'),
  pick(...'dbBoxXffeEggGasp'),
);

const YAML_WORDS = [
  ...words(
    'a b key x y n yes No ON null ~ true 0 1 - -1 +7 08 010 0x1f 0b1 1_000 1,000 1. .5 1e3 1.5e+3 .inf -.INF .NaN 1:30 1:2:3.5',
  ),
  ...words('2024-01-02 :s :: << --- ... _ . , é 😀 = /p'),
];
const YAML_MARKS = [...'\n\n\n    \t#:-?[]{},"\'|>&*!%@\\', ': ', ': ', '- ', '\n  ', '\n- ', ' #', '\r\n'];
const YAML_LINES = [
  ...[
    'a:',
    'b: 1',
    'c: x y',
    '- x',
    '-',
    '- k: v',
    '- - y',
    '? q',
    ': r',
    'text',
    '# note',
    '',
    'k: |',
    'k: >-',
    '- |+',
    '- >2',
    '---',
  ],
  ...[
    'm: &m {p: 1, b: 2}',
    'l: &l [1]',
    '<<: *m',
    '<<: [*m, {z: 0}]',
    'r: *l',
    's: "one',
    'two"',
    "t: 'it''s",
    "more'",
    'f: [1,',
    '2]',
  ],
  ...[
    'e: "\\t\\x41\\u00e9\\',
    'g: !!str 1',
    'h: !binary aGk=',
    'i: !x 1',
    'j: !!float 1',
    '{a: 1, b}',
    '[a: b, ? c]',
    'o: !ruby/object:Foo',
  ],
];
const yamlLine = joined(pick('', '', '', ' ', '  ', '  ', '    '), pick(...YAML_LINES), pick('\n'));
const sentence = glued(
  ['word ', 'a longer stretch of words ', 'unbroken-stretch-of-text', 'é ', ' ', 'x', 'x', 'y ', ': ', "'", '"', '\n'],
  14,
);
const text = fc.oneof(
  pick(...YAML_WORDS, ''),
  glued([...YAML_WORDS, ...YAML_MARKS, '\x01', '\u2028'], 4),
  sentence,
  sentence.map((s) => s.replaceAll('\n', '').trim()),
);
const { data } = fc.letrec((tie) => ({
  data: fc.oneof(
    { maxDepth: 3 },
    fc.oneof(text, text, pick(null, true, 1, -2.5, 1e21)),
    fc.array(tie('data'), { maxLength: 3 }),
    fc.dictionary(text, tie('data'), { maxKeys: 3 }),
  ),
}));

const HOCON_LINES = [
  ...[
    'a = 1',
    'a: 2.0',
    'b = x y  z',
    'b = "q\\n" r',
    'c { d = 1.50, e = true }',
    'c.f = null',
    'c { d = 3 }',
    'c = 5',
    '"g.h" : 010',
  ],
  ...[
    'l = [1, a\n 2,]',
    'l = ${l} [3]',
    'l += 4',
    'r = ${a}',
    'r = v${?b}w',
    's = ${?none}',
    't = ${c} { z = 1 }',
    'u = ${c.d} s',
  ],
  ...[
    'm = """x\n"y""""',
    '# note',
    'n = 10s // note',
    'o = 1.2.3',
    'p = [{a: 1}] [2]',
    'q = a:b',
    'v = -',
    'w = truely',
    'x y = 1e3',
    '}',
    'z = {a:1} {b:2}',
  ],
];

const QUESTIONS = {
  regex: [
    ask('match', regex, regexFlags, subject),
    ask('match', nested, pick(''), glued([...'aab'], 5, 0)),
    ask('match', advanced, pick(''), subject),
    ask('gsub', simpleRegex, subject, glued(words("x \\0 \\1 \\2 \\& \\` \\' \\\\ \\+ \\k<n> \\q \\"), 3)),
    ask('split', pick(' '), pick(false), glued([...'a \t\0\v'], 5), pick(0, -1, 2)),
    ask('split', simpleRegex, fc.boolean(), subject, pick(0, 0, -1, 1, 2, 3)),
    ask('regex text', glued(['a', '/', '\\/', '\n', ' ', '(?i:b)', '(?mx-i:c)', '(?i)', '.'], 3), regexFlags),
  ],
  sprintf: [
    ask('sprintf', directive, number),
    ask(
      'sprintf',
      glued(words('% %s %d %% %1$s %2$d %<a>d %{a} %-5{a} %<b>s %*d %.*f %c 5 $ y'), 3),
      pick(3, -4, 'x'),
      pick(65, 2.5, 'é', '7'),
    ),
    ask('sprintf', glued(words('%% %<a>03d %{a} %-5{a} %<b>s %<a %6<a>.1f'), 2), pick({ a: 1 })),
  ],
  time: [
    ask(
      'strftime',
      joined(
        pick('%'),
        pick('', '', '', ...'-0^#_'),
        pick('', '', '', '1', '3', '12'),
        pick(...'aAbBcCdDeFgGhHIjklLmMnNpPQrRsStTuUvVwWxXyYzZ%+', ':z', '::z', ':::z', 'Ey', 'Od', 'Ed'),
      ),
      fc.oneof(fc.integer(), fc.integer({ min: -1e11, max: 1e12 })),
      pick(0, 0, 19800, -1800, -28800),
    ),
  ],
  random: [
    ask(
      'random',
      fc
        .oneof(...[8n, 32n, 33n, 64n, 128n].map((bits) => fc.bigInt(-5n, 2n ** bits)), pick(2n ** 32n, 2n ** 64n + 5n))
        .map(String),
      fc.oneof(...[6n, 32n, 40n, 64n, 100n].map((bits) => fc.bigInt(1n, 2n ** bits))).map(String),
    ),
  ],
  numbers: [
    ask('to_i', numberText, pick(10, 10, 2, 8, 16, 36, 0)),
    ask('Integer', numberText, pick(0, 0, 0, 10, 16, 8)),
    ask('to_f', numberText),
    ask('Float', numberText),
    ask(
      'Float',
      joined(
        pick('1', '9.5', '1.234567890123456', '1.2345678901234565'),
        pick('e-5', 'e-4', 'e14', 'e15', 'e16', 'e100'),
      ),
    ),
    ask(
      'scanf',
      glued(words('0 12 -3 010 0x1f 1.5 1e3 ab , %').concat(' '), 5),
      glued(words('%d %i %2d %3i %x %o %f %3f %s %2s %c %2c %*d %[a-b] %[^,] , %%').concat(' '), 3),
    ),
  ],
  strings: [
    ask(
      'inspect',
      glued(
        [...'aZ_1?!@$#{"\\ +-<[]\n\t\0\x1b\x7f\x80\x85\xa0\xadé\u0378\u200b\u2028\ufeff\uffff', '😀', '\u{10ffff}'],
        3,
        0,
      ),
    ),
    ask('inspect', pick(...words('a= a?= []= == <=> != @a= $1 $-w'))),
    ask('shell', glued([...'ab  \'\'""\\\\$=~é\n-'], 7, 0)),
  ],
  crypt: [
    ask(
      'crypt',
      pick('', 'secret', 'pässword', 'a much longer passphrase '.repeat(4)),
      pick(
        ...words(
          'ab ./ Zz9 a a! $1$salt $1$muchlongersalt$x $5$salt $5$rounds=1000$s$ $6$ $6$rounds=1200$asaltofmorethansixteen $6$rounds=5$s $6$a:b $6$a+b=c $9$x $2b$04$abcdefghijklmnopqrstuv $2a$04$short',
        ),
      ),
    ),
  ],
  json: [
    ask(
      'json load',
      glued(
        [
          ...'[]{},: \n-.e01',
          '"a"',
          '"a":',
          '[1,',
          '2.50',
          '1E+2',
          '12345678901234567890',
          'null',
          'NaN',
          '/* c */',
          '// c\n',
          '"\\u00e9\\q\\/\\ud83d\\ude00"',
          '"\t"',
          '"\\u12"',
        ],
        4,
      ),
    ),
    ask(
      'json load',
      data.map((value) => JSON.stringify(value)),
    ),
    ask(
      'json dump',
      data,
      fc.boolean(),
      pick(
        {},
        {},
        { indent: '\t', space_before: ' ' },
        { object_nl: '', array_nl: '\r\n' },
        { max_nesting: 1 },
        { ascii_only: true },
      ),
    ),
  ],
  'yaml-load': [
    ask('yaml load', glued([...YAML_WORDS.slice(0, 4), ...YAML_MARKS], 9)),
    ask('yaml load', glued(YAML_WORDS, 2)),
    ask(
      'yaml load',
      fc.array(yamlLine, { minLength: 1, maxLength: 5 }).map((lines) => lines.join('')),
    ),
  ],
  'yaml-dump': [
    ask(
      'yaml dump',
      data,
      pick(
        {},
        {},
        { line_width: -1 },
        { line_width: 20 },
        { indentation: 4 },
        { indentation: 3, line_width: 5 },
        { header: true },
      ),
    ),
    ask(
      'yaml again',
      glued(
        [
          '- &a [1]\n- *a\n',
          '- &e {}\n- k: *e\n',
          '- &h {k: v}\n- *h : 1\n',
          '- {~: :s, 1: :"a: b", [1]: {}, []: .nan}\n',
          '- !binary /w==\n',
          '- 2001-02-03\n',
          '- 2001-02-03 04:05:06.5 +01:30\n',
          '- !ruby/regexp "/a: b/i"\n',
          '- !ruby/symbol ""\n',
        ],
        3,
      ),
    ),
  ],
  hocon: [
    ask(
      'hocon',
      fc.array(pick(...HOCON_LINES), { minLength: 1, maxLength: 5 }).map((lines) => lines.join('\n')),
    ),
  ],
};

/** By topic, each question as a line of JSON. */
export function questions(count, seed) {
  return Object.entries(QUESTIONS).map(([topic, kinds]) => {
    const lines = kinds.flatMap((kind) =>
      fc.sample(fc.noBias(kind), { numRuns: count, seed }).map((asked) => JSON.stringify(asked)),
    );
    return [topic, [...new Set(lines)]];
  });
}

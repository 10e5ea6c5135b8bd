// Prints random Puppet expressions as cases, for `npm run record-cases` to fill in.
// Usage: node scripts/record/expressions.js COUNT SEED > fixtures/cases/generated-expressions.yaml
import seedrandom from 'seedrandom';

const [count, seed] = process.argv.slice(2);
const random = seedrandom(seed);
const pick = (choices) => choices[Math.floor(random() * choices.length)];

const LEAVES = {
  number: [
    '0',
    '1',
    '2',
    '3',
    '-1',
    '-7',
    '10',
    '64',
    '0x1f',
    '017',
    '1.0',
    '2.5',
    '-0.5',
    '1e10',
    '1e-5',
    '9007199254740993',
    '9223372036854775807',
  ],
  text: ["''", "'a'", "'A'", "'abc'", "'a b'", "'10'", "'0x1'", "'1.5'", "'é'", "'😀x'", 'word', '"t\\n"'],
  flag: ['true', 'false', 'undef'],
  list: ['[]', '[1, 2, 3]', "['a', 'B']", '[[1, 2], [3, 4]]', '[undef]', '[1.0, 1]'],
  hash: ['{}', '{a => 1}', "{a => 1, 'A' => 2}", '{1 => a, 1.0 => b}', '{[1] => undef}'],
  pattern: [
    '/a/',
    '/^(.)(.)?/',
    '/\\d+/',
    'Integer',
    'String[1]',
    'Numeric',
    'Array[Integer]',
    'Optional[String]',
    'Enum[a]',
    'default',
  ],
};

// Puppet runs out of memory on a vast shift.
const SHIFTS = ['0', '1', '3', '-2', '62', '64', '2.5', "'1'"];

const FORMS = {
  number: [
    'number + number',
    'number - number',
    'number * number',
    'number / number',
    'number % number',
    '(number << shift)',
    '(number >> shift)',
    '- number',
    'list.size',
    'text.length',
  ],
  text: [
    '"<${[any][0]}>"',
    'text[number]',
    'text[number, number]',
    'list.join(text)',
    'text.upcase',
    'String(any)',
    'if text =~ /(a)|(b)/ { "$0|$1|$2" } else { text }',
  ],
  flag: [
    'any == any',
    'any != any',
    'number < number',
    'text >= text',
    'pattern <= pattern',
    'any in any',
    'pattern in list',
    'text =~ pattern',
    'any !~ pattern',
    '! any',
    'flag and any',
    'flag or flag',
  ],
  list: [
    'list + any',
    'list - any',
    'list << any',
    'list[number, number]',
    '[any, *any]',
    'hash[any, any]',
    'list.map |$i, $v| { [$v, $i] }',
    'list.filter |$v| { $v =~ pattern }',
    'list.reduce([]) |$m, $v| { $m + $v }',
    'hash.keys',
  ],
  hash: ['hash + hash', 'hash + list', 'hash - any', '{ any => any, z => any }'],
  any: [
    'list[number]',
    'hash[any]',
    'any ? { any => 1, pattern => 2, default => any }',
    'case any { *list: { any } pattern, any: { 2 } }',
    'unless any { any }',
    'any.then |$v| { [$v] }',
    'any.lest || { any }',
  ],
};

function expression(wanted, depth) {
  // Now and then an operand is of the wrong kind, which is where the errors come from.
  const kind = wanted === 'any' || random() < 0.06 ? pick([...Object.keys(LEAVES), 'any']) : wanted;
  if (depth === 0 || !FORMS[kind] || random() < 0.2)
    return LEAVES[kind] ? `(${pick(LEAVES[kind])})` : expression('any', 0);
  const hole = /(?<![.\w])(number|text|flag|list|hash|pattern|any)\b/g;
  const text = pick(FORMS[kind])
    .replace('shift', pick(SHIFTS))
    .replace(hole, (inner) => expression(inner, depth - 1));
  // Leaving the parentheses out tries precedence.
  return random() < 0.8 ? `(${text})` : text;
}

for (let index = 0; index < Number(count); index++) {
  const code = `notice(String([${expression(pick(Object.keys(FORMS)), 3)}], '%p'))`;
  console.log(`- name: expression ${index}\n  code: ${JSON.stringify(code)}`);
}

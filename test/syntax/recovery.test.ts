import { expect, test } from 'vitest';
import { Source, textOf } from '../../src/base/source.js';
import { extentOf, parseEpp, parseManifest, recoverEpp, recoverManifest, walk } from '../../src/syntax/index.js';

function nodesIn(root, wanted) {
  const found = [];
  walk(root, (node) => void (wanted(node) && found.push(node)));
  return found;
}

const namesIn = (root) =>
  nodesIn(root, (node) => 'name' in node)
    .map(({ name }) => name)
    .join(' ');

test.each([
  ['two statements', '$a = = 1\n$b = 2\n$c = )\n$d = 4', [1, 3], 'b d'],
  ['an open array', 'class k {\n  $a = [1, 2\n  $b = 2\n}\n$c = 3', [3], 'k b c'],
  ['an open class', 'class k($p) {\n  $a = 1\n', [2], 'k p a'],
  [
    'a missing comma',
    "file { 'a':\n  mode => 1\n  owner => 2,\n  group => ,\n  path => 3,\n}",
    [3, 4],
    'mode owner path',
  ],
  [
    'an open resource',
    "class k {\n  file { 'a':\n    mode => 1,\n  user { 'b': uid => 2 }\n}\n$c = 3",
    [4],
    'k mode c',
  ],
  ['parameters', 'class k (\n  String $a = ,\n  Integer $b\n  $c,\n) {\n  $d = 1\n}', [2, 4], 'k b c d'],
  ['entries', '$h = {\n  a => $a\n  b => $b,\n  c => => 1,\n}\n$d = 1', [3, 4], 'h a b d'],
  ['a broken test', 'if $a == == 1 {\n  $b = 1\n}\nelse {\n  $c = 1\n}\n$d = 1', [1], 'd'],
  ['a stray brace', '$a = 1\n}\n$b = 2', [2], 'a b'],
  ['no indentation', 'class k {\n$a = = 1\n$b = 2\n}\n$c = 3', [2], 'k b c'],
  ['bad words', 'class k {\n  $a = Foo::\n  $b = 09\n  $c = 1\n}', [2, 3], 'k c'],
  ['an open quote', "$a = 1\n$b = 'x\n$c = 3", [2], 'a c'],
  ['a heredoc', 'class k {\n  $a = = @(E)\ntext\nE\n  $b = 1\n}', [2], 'k b'],
  ['a class after a broken one', 'class k inherits {\n}\nclass l {\n}', [1], 'l'],
  ['errors of validation', '$a += 1\n$b::c = 2', [1, 2], 'a b::c'],
])('recovers from %s', (_, code, lines, names) => {
  const source = new Source('a.pp', code);
  const { root, errors } = recoverManifest(source);
  expect([errors.map(({ span }) => source.lineAt(span.start)), namesIn(root)]).toEqual([lines, names]);
});

test('recovers in a template', () => {
  const { root, errors } = recoverEpp(new Source('a.epp', '<% |$p| %>a <%= $a + %>\nb <% $b = ) %>\n<%= $c %>'));
  expect([errors.map(({ location }) => location.line), namesIn(root)]).toEqual([[1, 2], 'p c']);
});

test('a file of nothing but errors gives a hundred', () => {
  expect(recoverManifest(new Source('a.pp', '$a = = 1\n'.repeat(20_000))).errors).toHaveLength(100);
});

test('comments are kept with their marks', () => {
  const manifest = parseManifest(new Source('', "# a\r\n$x = '#' /* b */ + @(E) # c\n# text\nE\n#"));
  expect(manifest.comments.map(textOf)).toEqual(['# a', '/* b */', '# c', '#']);
  expect(parseEpp(new Source('', '# text <%# a %><% # b\n%>')).comments.map(textOf)).toEqual(['<%# a %>', '# b']);
});

test.each([
  ['parameter', 'function f(Array[String] *$a) {}', 'Array[String] *$a'],
  ['parameter', 'function f(*$a) {}', '*$a'],
  ['typeAlias', ' type A = B[1] ', 'type A = B[1]'],
  ['access', 'type A = B[1]', 'B[1]'],
  ['access', '$x = $a.b(1)[2]', '$a.b(1)[2]'],
  ['hash', 'f(1, a => 1, b => 2)', 'a => 1, b => 2'],
  ['caseOption', 'case 1 { 2, 3: { f() } }', '2, 3: { f() }'],
  ['selector', '$x = $a + 1 ? { 1 => 2 }', '$a + 1 ? { 1 => 2 }'],
  ['resource', "@@file { 'a': }", "@@file { 'a': }"],
  ['resourceBody', "file { 'a': b => @(E) }\n  text\n  E\n", "'a': b => @(E)"],
])('the extent of a %s in %j', (kind, code, text) => {
  const [node] = nodesIn(parseManifest(new Source('', code)), (one) => one.kind === kind);
  expect(textOf(extentOf(node))).toBe(text);
});

test('the extent of a tag leaves out the text before it', () => {
  expect(textOf(extentOf(parseEpp(new Source('', 'a <%= 1 %>')).body[1]))).toBe('<%= 1 %>');
});

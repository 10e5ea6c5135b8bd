// Code whose result depends on more than its arguments. Each case has files, and statements that nodes run in any order.
// A call that does little is never recorded, so each of these first does some work.
const RUBY_WORK = '40.times { |n| n.succ }';
const PUPPET_WORK = 'Integer[1, 10].each |$i| { abs($i) }';

const modern = (name, body, before = '') => ({
  [`lib/puppet/functions/${name}.rb`]: `${before}\nPuppet::Functions.create_function(:${name}) do\n def ${name}(*a)\n${RUBY_WORK}\n${body}\nend\nend`,
});
const legacy = (name, body, before = '') => ({
  [`lib/puppet/parser/functions/${name}.rb`]: `${before}\nPuppet::Parser::Functions.newfunction(:${name}, type: :rvalue) do |a|\n${RUBY_WORK}\n${body}\nend`,
});
const puppet = (name, rest) => ({
  [`functions/${name}.pp`]: `function m::${name}${rest.replace('{', `{ ${PUPPET_WORK}\n`)}`,
});
const erb = (name, text) => ({ [`templates/${name}.erb`]: `<% ${RUBY_WORK} %>${text}` });
const epp = (name, text) => ({ [`templates/${name}.epp`]: `<% ${PUPPET_WORK} %>${text}` });

const F = ['notice(f(1))', 'notice(f(2))'];
const FG = [...F, 'g()'];
const ERB = "notice(template('m/t.erb'))";
const EPP = "notice(epp('m/t.epp'))";
const UPCASE = modern('f', '"a#{a[0]}".upcase');

export const HIDDEN_STATE = {
  'a global': [modern('f', '$n = ($n || 0) + 1'), F],
  'a global that another sets': [{ ...modern('f', '$n.inspect'), ...modern('g', '$n = 1') }, FG],
  'an instance variable': [modern('f', '@n = a[0] if a[0] == 2; @n.inspect'), F],
  'an accessor': [modern('f', 'self.class.send(:attr_accessor, :n) if a[0] == 2; respond_to?(:n)'), F],
  "a scope's instance variable": [legacy('f', '@n = (@n || 0) + 1'), F],
  'a class variable': [modern('f', 'K.next', 'class K; @@n = 0; def self.next; @@n += 1; end; end'), F],
  'a class that is opened again': [
    { ...modern('f', 'K.new.v', 'class K; def v; 1; end; end'), ...modern('g', '1', 'class K; def v; 2; end; end') },
    FG,
  ],
  "a class's own variable": [
    modern('f', 'K.n = 1 if a[0] == 2; K.n', 'class K; class << self; attr_accessor :n; end; end'),
    F,
  ],
  'an object in a constant': [modern('f', 'O.n = 1 if a[0] == 2; O.n', 'class K; attr_accessor :n; end; O = K.new'), F],
  'a string in a frozen constant': [modern('f', 'L[0] << "x" if a[0] == 2; L[0].size', 'L = ["a"].freeze'), F],
  'a constant that is set again': [{ ...modern('f', 'N', 'N = 1'), ...modern('g', '1', 'N = 2') }, FG],
  'a constant that changes': [modern('f', 'L << 1 if a[0] == 2; L.size', 'L = []'), F],
  'a constant that comes': [{ ...modern('f', 'defined?(Z).inspect'), ...modern('g', 'Object.const_set(:Z, 1)') }, FG],
  'a constant that hides another': [{ ...modern('f', 'JSON.to_s'), ...modern('g', '1', 'JSON = 5') }, FG],
  "a constant with the name of one of Puppet's": [
    { ...modern('f', 'Puppet::Error.name'), ...modern('g', '1', 'module K; Error = 5; end') },
    FG,
  ],
  'a constant that a later file sets again': [
    {
      ...modern('f', '[N, call_function("g"), N, closure_scope["::id"] % 3].inspect', 'N = 1'),
      ...modern('g', '1', 'N = 2'),
    },
    FG,
  ],
  "a variable of the function's file": [legacy('f', 'n += 1', 'n = 0'), F],
  'the last match of an earlier call': [legacy('f', '"x" =~ /(x)/ if a[0] == 2; $1.inspect'), F],
  'a pattern made once': [modern('f', '/#{a[0]}/o.source'), F],
  'a patched core method': [{ ...UPCASE, ...modern('g', '1', 'class String; def upcase; "p"; end; end') }, FG],
  'a prepended module': [{ ...UPCASE, ...modern('g', 'String.prepend(Module.new { def upcase; "p"; end }); 1') }, FG],
  'a patch that loads in mid-call': [
    {
      ...modern('f', 'call_function("g") if a[0] == 2; "a".upcase'),
      ...modern('g', '1', 'class String; def upcase; "p"; end; end'),
    },
    FG,
  ],
  'a library': [{ ...modern('f', '"a".respond_to?(:shellescape)'), ...modern('g', 'require "shellwords"') }, FG],
  'a class that rewrites itself': [modern('f', 'self.class.send(:define_method, :f) { |*| 9 } if a[0] == 2; 0'), F],
  'a file that loads differently': [
    {
      'lib/puppet/functions/f.rb':
        'Puppet::Functions.create_function(:f) { if $n then def f(_); 1; end else def f(_); 2; end end }',
      ...modern('g', '$n = 1'),
    },
    FG,
  ],
  'a replaced legacy function': [
    { ...legacy('f', '1'), ...modern('g', 'Puppet::Parser::Functions.newfunction(:f, type: :rvalue) { |_| 2 }; 1') },
    FG,
  ],
  chance: [modern('f', '[rand(1000), [1, 2, 3, 4].shuffle].inspect'), F],
  'the clock': [puppet('f', '() { Timestamp() }'), ['notice(m::f())']],
  'the environment': [{ ...modern('f', 'ENV["X"].inspect'), ...modern('g', 'ENV["X"] = "1"') }, FG],
  'a setting': [{ ...modern('f', 'Puppet[:vardir]'), ...modern('g', 'Puppet[:vardir] = "/x"') }, FG],
  'an id': [modern('f', 'Object.new.object_id'), F],
  'a file that is written': [
    { ...modern('f', 'File.exist?("/env/x")'), ...modern('g', 'File.write("/env/x", "1")') },
    FG,
  ],
  'a changed argument': [
    modern('f', 'a[0] << 1; 0'),
    ['[[0]].each |$a| { f($a) notice($a) }', "['s'].each |$a| { notice(f([$a])) }"],
  ],
  'a changed string': [modern('f', 'a[0] << "x"; 0'), ['[1].each |$n| { $s = "s${n}" f($s) notice($s) }']],
  'a result that is its argument': [
    { ...modern('f', '[a[0]]'), ...modern('g', 'a[0] << 1; 0') },
    ['[[0]].each |$a| { g(f($a)[0]) notice($a) }', 'notice(f([0]))'],
  ],
  'a result that is changed later': [
    { ...modern('f', '[0]'), ...modern('g', 'a[0] << 1') },
    ['notice(g(f()))', 'notice(f())'],
  ],
  'one array or two': [modern('f', 'a.to_yaml'), ['[[0]].each |$a| { notice(f($a, $a)) }', 'notice(f([0], [0]))']],
  'a default of a hash': [
    { ...modern('f', 'a[0]["k"].inspect'), ...modern('g', 'Hash.new(7)') },
    ['notice(f(g()))', 'notice(f({}))'],
  ],
  'a frozen fact': [
    modern('f', '(a[0].clone << 1).size rescue "frozen"'),
    ["notice(f($facts['list']))", 'notice(f([1]))'],
  ],
  'kinds of value': [
    modern('f', 'a.inspect'),
    ['1', '1.0', "'1'", '0.0', '-0.0', '{a => 1, b => 2}', '{b => 2, a => 1}', 'undef', "'null'", '/a/', '/b/'].map(
      (one) => `notice(f(${one}))`,
    ),
  ],
  'a message': [modern('f', 'Puppet.warning("w"); Puppet.warn_once("k", "k", "once"); 1'), F],
  'a warning that is given once': [puppet('f', '() { $nosuch }'), ['notice(m::f())']],
  'a guess': [modern('f', 'File.exist?("/etc/passwd")'), F],
  'a part of the facts': [puppet('f', "() { [$facts['os']['name'], $::id > 1] }"), ['notice(m::f())']],
  'defined()': [
    puppet('f', "() { [defined(Notify['a']), defined('$late'), defined('m::c')] }"),
    ['notice(m::f())', "unless defined(Notify['a']) { notify { a: } }", 'include m::c'],
  ],
  'a class that is included': [
    { ...puppet('f', '() { include m::c $m::c::v }'), 'manifests/c.pp': 'class m::c { $v = $::id % 2 notify { c: } }' },
    ['notice(m::f())', 'include m::c'],
  ],
  'a default for resources': [
    puppet('f', "() { File { mode => '0600' } 1 }"),
    ["unless defined(File['/a']) { m::f() file { '/a': } }"],
  ],
  "a template's variables": [
    erb('t', '<%= [@x, @a_b, scope["::id"] % 2, has_variable?("y")] %>'),
    [ERB, `[1, 2].each |$x| { ${ERB} }`, `with(1) |$y| { ${ERB} }`, 'include m::c'],
  ],
  'a method that a template defines': [
    { ...erb('t', '<%= respond_to?(:h) %>'), ...erb('u', '<% self.class.send(:define_method, :h) { } %>') },
    [ERB, "template('m/u.erb')"],
  ],
  'the frames under a template': [
    { ...epp('t', '<%= $x %><%= $1 %>'), ...puppet('f', `($x) { ${EPP} }`) },
    [EPP, 'm::f(1)', `[1, 2].each |$x| { ${EPP} }`, `if 'q' =~ /(q)/ { ${EPP} }`],
  ],
  'the frames under a function in Ruby': [
    { ...modern('f', 'closure_scope.exist?("x") && closure_scope["x"]'), ...puppet('f', '($x) { f() }') },
    ['notice(f())', 'notice(m::f(1))', 'notice(m::f(2))', 'with(3) |$x| { notice(f()) }'],
  ],
  'a secret in an argument': [
    puppet('f', "($s) { regsubst($s, 'e', 'o', 'G') }"),
    ["notice(m::f('hereditament'))", "Sensitive('hereditament')"],
  ],
  'a secret that is a number': [puppet('f', '($n) { $n + 1 }'), ['notice(m::f(918273))', 'Sensitive(918273)']],
  'a secret in a file': [
    { ...puppet('f', "() { upcase(file('m/key')) }"), 'files/key': 'correcthorse' },
    ['notice(m::f())', "Sensitive(file('m/key'))"],
  ],
  'a template that is made Sensitive': [
    { ...erb('t', 'plain words'), ...puppet('f', "() { template('m/t.erb') }") },
    ['Sensitive(m::f())', 'm::f()'],
  ],
  "a backend's cache": [
    {
      'hiera.yaml': 'version: 5\nhierarchy: [{name: b, lookup_key: f}]',
      ...modern('f', 'k, _, c = a; c.cache("m::b", 1) if k == "m::a"; c.not_found unless c.cache_has_key(k); 5'),
    },
    ["notice(lookup('m::a', undef, undef, 0))", "notice(lookup('m::b', undef, undef, 0))"],
  ],
  'a lookup': [
    {
      'hiera.yaml': 'version: 5',
      'data/common.yaml': 'm::k: "%{facts.id}"',
      ...puppet('f', "() { lookup('m::k') }"),
    },
    ['notice(m::f())'],
  ],
};

/** Each must be answered from a record. */
export const PURE = {
  'a function in Ruby': [modern('f', 'a.map { |n| n * 2 }.to_json'), 'notice(f(1, 2))'],
  'a function with a class of its own': [
    modern('f', 'K.new(a[0]).n', 'class K; L = %w[a b].freeze; attr_reader :n; def initialize(n); @n = L[n]; end; end'),
    'notice(f(1))',
  ],
  'a legacy function': [legacy('f', 'a.join("-")'), 'notice(f(1, 2))'],
  'a function that reads a part of the facts': [puppet('f', "() { $facts['kernel'] }"), 'notice(m::f())'],
  'a function that includes a class': [puppet('f', '() { include m::c 1 }'), 'include m::c notice(m::f())'],
  'an ERB template': [erb('t', '<%= @kernel %><%= @nosuch %>'), ERB],
  'an EPP template': [epp('t', '<%= $kernel.upcase %>'), EPP],
  'a backend that has no such key': [
    {
      'hiera.yaml': 'version: 5\nhierarchy: [{name: b, lookup_key: f}]',
      ...modern('f', 'a[2].not_found unless a[2].cache_has_key(a[0]) || File.exist?("/env/no.yaml"); 1'),
    },
    "notice(lookup('m::a', undef, undef, 0))",
  ],
};

const ENSURE = {
  ...legacy(
    'want',
    `Puppet::Parser::Functions.function(:has)
    function_create_resources(['package', { a[0] => { 'ensure' => a[1] } }]) unless function_has(a)`,
  ),
  ...legacy(
    'has',
    `type, title = Puppet::Resource.type_and_title("package[#{a[0]}]", nil)
    known = Puppet::Pops::Evaluator::Runtime3ResourceSupport.find_resource_type_or_class(find_global_scope, type.downcase)
    found = findresource(known, title)
    !!found && found.to_s != resource.to_s && found['ensure'] == a[1]`,
  ),
};

/** Statements for the body of `m::b` and `m::d`, which have the parameter `$p`, and statements that may come `before`. */
export const BODIES = {
  'variables that hide others': {
    body: ['notice($x)', '$x = $p', 'notice([$x])', '[5].each |$x| { notice($x) }', '[$y, $z] = [$x, 1]', 'notice($y)'],
    before: ['$x = $id % 3', '$y = 8'],
  },
  'qualified names': {
    files: {
      'manifests/kid.pp': 'class m::kid inherits m::b { }',
      ...puppet('f', '() { $m::b::x }'),
    },
    body: [
      '$x = $p',
      'notice([1, $m::b::x])',
      'notice([2, m::f()])',
      'if $title == "m::b" { include m::kid }',
      'notice([3, $m::kid::x])',
      '[4].each |$x| { notice([4, $m::b::x]) }',
    ],
    before: ['$x = 9'],
  },
  'variables in a template': {
    files: erb('t', '<%= [@x, @p, scope["y"], has_variable?("x")] %>'),
    body: [ERB, '$x = $p', '$y = undef', `with(3) |$x| { ${ERB} }`, `with(4) |$y, $x = [${ERB}]| { 1 }`],
    before: ['$x = $id % 3', '$y = 8'],
  },
  'keys from variables': {
    body: ["$k = ['name', 'no'][$p =~ Integer ? { true => $p, false => 0 }]", "notice([$facts['os'][$k], $h[$title]])"],
    before: ["$k = 'name'", "$h = {a => $id % 3, 'm::b' => 1}"],
  },
  matches: {
    body: [
      '"a${p}" =~ /a(.)/',
      '"${::id}" =~ /(.)/',
      'notice($1)',
      "if 'q' =~ /(q)/ { notice($1) }",
      "notice(defined('$1'))",
    ],
    before: ['"z${id}" =~ /z(.)/'],
  },
  declarations: {
    body: [
      'file { "/${title}": mode => "060${p}", require => [File["/${title}2"]] }',
      'file { default: owner => o; ["/${title}2", "/${title}3"]: * => { before => [Notify["n${title}"]] } }',
      'notify { "n${title}": } ~> File["/${title}"]',
      '@user { $title: } @@host { $title: }',
      'create_resources(group, { $title => { gid => 1 } })',
      'File["/${title}2"] -> Notify["n${title}"]',
    ],
    before: ['File { group => "g${id}" }', "file { '/a': }", 'User <| |>', 'File <| |> { owner => p }'],
  },
  'questions about resources': {
    body: [
      "notice([1, defined(Package['p'])])",
      "unless defined(Package['q']) { package { 'q': } }",
      "notice([2, defined(Package['p']), defined(Package['q'])])",
      "notice([3, defined_with_params(Package['q'], { ensure => 'latest' })])",
      "ensure_resource('package', 'r')",
      "notice([4, defined('m::e'), getparam(Package['q'], 'ensure')])",
    ],
    before: ["package { 'p': }", "Package { ensure => 'latest' }", "if $id % 3 == 0 { Package { alias => 'p' } }"],
  },
  'resources that Ruby asks about': {
    files: ENSURE,
    body: [
      "want('p', 'latest')",
      "want('q', 'present')",
      "notice(has('q', 'present'))",
      "notice([has('p', 'absent')])",
    ],
    before: ["if $id % 4 == 0 { package { 'p': ensure => absent } }", "want('q', 'present')", "has('x', 'y')"],
  },
  'a declaration that fails and is rescued': {
    files: legacy('f', "begin; function_create_resources(['package', { 'p' => {} }]); 1; rescue; 2; end"),
    body: ['notice(f())'],
    before: ["package { 'p': }"],
  },
  'code that warns or fails as it loads': {
    files: {
      'manifests/e.pp': 'define m::e($tag = x) { }',
      ...legacy('loud', '1', 'Puppet.warning("loaded")'),
      ...legacy('f', 'function_loud([])'),
    },
    body: ['m::e { $title: }', 'notice(f())', 'if $::id == 9 { nosuch { a: } }', 'warning($p)'],
    before: ['m::e { first: }', 'loud()'],
  },
  'the body itself': {
    files: { 'manifests/e.pp': 'class m::e { notice($m::b::x) }' },
    body: [
      '$x = $p',
      'if $p == 1 { return() }',
      'tag("t${p}")',
      'contain m::e',
      'require m::c',
      'Notify { tag => u }',
      'notice(1)',
    ],
    before: ['include m::c'],
  },
  'a variable that a template sets': {
    files: epp('t', 'x'),
    body: ["epp('m/t.epp', { 'a::b' => $p })", "epp('m/t.epp', { 'a::b' => 2 })", "notice(defined('$a::b'))"],
  },
  'one array in two places': {
    files: { ...modern('f', 'a.to_yaml'), ...modern('g', 'a[0] << 1; 0') },
    body: ['$x = [0]', '$y = [$x, $p]', 'notice(f($x, $y, $p))', 'if $::id % 3 == 0 { g($y) }', 'notice($y)'],
    before: ['$x = [3]', '$y = [$x]'],
  },
  secrets: {
    body: ["$x = upcase('hereditament')", "$y = 'hereditament'[1, 8]", 'notify { $title: message => Sensitive($p) }'],
    before: ["Sensitive('hereditament')"],
  },
};

/** The whole of each must be answered from one record. */
export const REUSED_BODIES = {
  'variables and resources': [{}, ['$x = [$p]', "file { '/a': tag => $x } -> notify { b: require => File['/a'] }"]],
  'a define': [{ 'manifests/e.pp': 'define m::e { }' }, ["m::e { ['a', 'b']: }"]],
  "stdlib's functions for resources": [{}, ["stdlib::ensure_packages(['a', 'b'])", "ensure_resource('package', 'a')"]],
  'such functions in Ruby': [ENSURE, ["want('p', 'latest')", "want('p', 'latest')"]],
  'a template of its variables': [erb('t', '<%= @p %><%= @x %>'), ['$x = 1', ERB]],
};

const typed = `Puppet::Functions.create_function(:f) do
  dispatch(:small) { param 'M::Small', :n }
  dispatch(:other) { param 'Any', :n }
  def small(_); ${RUBY_WORK}; 'small'; end
  def other(_); ${RUBY_WORK}; 'other'; end
end`;
const alias = (n) => ({
  'types/small.pp': 'type M::Small = Optional[M::Inner]',
  'types/inner.pp': `type M::Inner = Integer[0, ${n}]`,
});

/** Each gives version 1 or 2 of some files, for which the expression has another value. */
export const EDITS = {
  'a function in Puppet': [(n) => puppet('f', `() { ${n} }`), 'm::f()'],
  'a function that another calls': [(n) => ({ ...puppet('f', '() { g() }'), ...modern('g', `${n}`) }), 'm::f()'],
  'a legacy function that another calls': [
    (n) => ({ ...legacy('f', 'function_g([])'), ...legacy('g', `${n}`) }),
    'f()',
  ],
  'a file that Ruby requires': [
    (n) => ({ ...modern('f', 'K.new.v', 'require_relative "../../k"'), 'lib/k.rb': `class K; def v; ${n}; end; end` }),
    'f()',
  ],
  'a file that Ruby reads as it loads': [
    (n) => ({ ...modern('f', 'V', 'V = File.read("#{__dir__}/../../../files/v")'), 'files/v': `${n}` }),
    'f()',
  ],
  'an alias in a signature in Ruby': [(n) => ({ ...alias(n), 'lib/puppet/functions/f.rb': typed }), 'f(2)'],
  'an alias': [alias, '2 =~ M::Small'],
  'an ERB template': [(n) => erb('t', `${n}`), "template('m/t.erb')"],
  'an EPP template': [(n) => epp('t', `${n}`), "epp('m/t.epp')"],
  'a file': [(n) => ({ 'files/v': `${n}` }), "file('m/v')"],
  'a file that comes': [(n) => ({ 'files/v1': '1', [`files/v${n}`]: `${n}` }), "file('m/v2', 'm/v1')"],
  'a template that stops loading a file': [
    (n) => ({
      ...epp('t', n === 1 ? '<%= g() %>' : '1'),
      ...modern('g', '1', 'Z = 1'),
      ...modern('f', '[defined?(Z), $n]'),
    }),
    ["epp('m/t.epp')", 'f()'],
  ],
  'a define that comes': [(n) => ({ [`manifests/e${n}.pp`]: `define m::e${n} { }` }), "defined('m::e2')"],
};

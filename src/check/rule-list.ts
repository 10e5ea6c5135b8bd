export type Severity = 'error' | 'warning';

export type RuleTable = Readonly<Record<string, readonly [Severity, string]>>;

/** An error must fail wherever it is reached. A warning is very likely wrong. The level here is the rule's usual one. */
export const RULES = {
  syntax: ['error', 'A manifest, template, plugin, plan, task or data file does not parse, or fails validation.'],
  'invalid-definition': ['error', 'A class, define, function or type cannot be loaded from its file.'],
  'invalid-data': ['error', "Hiera's configuration or data is not of a form that Puppet accepts."],
  'invalid-metadata': ['error', 'Puppet leaves the module off its path because of its metadata.json.'],
  'missing-module': ['error', 'A module is used, or named as a dependency, and is not installed.'],
  'unknown-class': ['error', 'No manifest defines the class.'],
  'unknown-function': ['error', 'No module has the function.'],
  'unknown-type': ['error', 'No module has the resource type, define or data type.'],
  'unknown-template': ['error', 'The module has no such template.'],
  'unknown-file': ['error', 'The module has no such file for file() or a puppet:/// source.'],
  'unknown-parameter': ['error', 'The class, define, resource type or EPP template has no such parameter.'],
  'unknown-variable': ['error', 'Nothing sets the variable in a scope that this place sees.'],
  'unknown-fact': ['warning', 'No node has a fact of this name.'],
  'unknown-member': ['warning', 'The hash has no such key, so the result is undef.'],
  'unknown-resource': ['error', 'Nothing declares the resource or class that a reference names.'],
  'reassigned-variable': ['error', 'The variable is already set in this scope.'],
  'missing-parameter': ['error', 'Nothing gives a required parameter its value.'],
  'wrong-type': ['error', 'A value cannot fit its parameter, signature or operator.'],
  'wrong-data-type': ['error', "A value in Hiera's data does not fit the type that its user asks for."],
  'wrong-default': ['warning', "A parameter's default does not fit its own type."],
  'invalid-value': ['error', 'The resource type refuses the value when the catalog is applied.'],
  'unmatched-selector': ['warning', 'The selector has no default, and no option for a value that it can get.'],
  'duplicate-declaration': ['error', 'The resource or class is declared twice in one catalog.'],
  'dependency-cycle': ['error', 'Each resource of a ring must be applied before the next.'],
  'unknown-key': ['warning', 'The Hiera key names no parameter, and nothing looks it up.'],
  'repeated-key': ['warning', 'The key is written twice in one mapping, and only the last counts.'],
  'missing-key': ['warning', "No level of Hiera's data has the key that is looked up."],
  'unreachable-data': ['warning', 'No level of the hierarchy can name the data file.'],
  'legacy-fact': ['warning', 'Puppet 8 agents no longer send this flat fact.'],
  'removed-function': ['error', 'The function was removed in stdlib 9.'],
  'deprecated-function': ['warning', 'The hiera functions are deprecated in favour of lookup.'],
  'strict-mode': ['error', "Puppet 8's strict mode refuses what Puppet 7 only warned of."],
  'puppet-warning': ['warning', 'Puppet warns of this when it reads the file.'],
  'unsupported-ruby': ['warning', 'A compile that reaches this Ruby stops in pupc, though it may go on in Puppet.'],
  unchecked: ['error', 'A file could not be read, or checking it went past a limit.'],
} as const satisfies RuleTable;

export type Rule = keyof typeof RULES;

// Providers run on the agent. These classes are here for the types that require or declare one while they load.
import { type Definitions, MANY, type Methods, type RObject } from '../../ruby/index.js';
import { accessors } from '../api/accessors.js';

/** Declarations that say which commands, systems and file formats a provider needs. */
function ignored(names: string): Methods {
  return { [names.replace(/\s+/g, ' ')]: [0, MANY, () => null] };
}

const naming: Methods<RObject> = { name: [0, 0, (_vm, klass) => klass.getIvar('@name') ?? null] };

export const PROVIDER_CLASSES: Definitions = {
  'Puppet::Provider': {
    superclass: 'Object',
    includes: ['Puppet::Util', 'Puppet::Util::Errors', 'Puppet::Util::Logging'],
    extends: ['Puppet::Util', 'Puppet::Util::Logging'],
    statics: [
      naming,
      accessors('doc resource_type source'),
      ignored(`initvars desc confine defaultfor notdefaultfor commands optional_commands has_command has_feature
        has_features mk_resource_methods`),
    ],
    lacks: { methods: '*', statics: '*', constants: 'Command NameService' },
  },
  'Puppet::Provider::ParsedFile': {
    superclass: 'Puppet::Provider',
    statics: [accessors('default_target target filetype'), ignored('text_line record_line')],
  },
  'Puppet::Provider::Exec': { superclass: 'Puppet::Provider' },
  'Puppet::Provider::Package': { superclass: 'Puppet::Provider' },
  // Puppet has loaded Racc, and some providers bring a parser made with it.
  'Racc::Parser': { superclass: 'Object', lacks: { methods: '*', statics: '*', constants: '*' } },
};

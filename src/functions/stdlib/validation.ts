import { argumentError } from '../../base/errors.js';
import { type Builtin, builtin, overload } from '../../calls/declare.js';
import type { Value } from '../../values/value.js';
import { aliasDefinitions } from './aliases.js';

const RESOURCE_KINDS = "Optional[Enum['directory', 'link', 'mounted', 'service', 'file', 'package']]";
const STATES = new Map([
  ['package', ['installed', 'absent']],
  ['service', ['running', 'stopped']],
]);

/** The signature does the checking. */
function validator(name: string, summary: string, type: string): Builtin {
  const check = overload<Value[]>(`${type} *$values`, (values) => {
    if (values.length === 0) throw argumentError(`${name}(): Wrong number of arguments need at least one`);
    return null;
  });
  return { ...builtin(name, summary, check), localTypes: aliasDefinitions() };
}

export function validationFunctions(): Builtin[] {
  return [
    validator('stdlib::validate_email_address', 'Fails unless each value is an email address.', 'Stdlib::Email'),
    validator(
      'stdlib::validate_domain_name',
      'Fails unless each value is a domain name.',
      'Variant[Stdlib::Fqdn, Stdlib::Dns::Zone]',
    ),
    builtin(
      'stdlib::ensure',
      'The `ensure` that means present or absent for a kind of resource.',
      overload<[boolean | string, (string | null)?]>(
        `Variant[Boolean, Enum['present', 'absent']] $ensure, ${RESOURCE_KINDS} $resource?`,
        ([ensure, kind]) => {
          const [present, absent] = STATES.get(kind ?? '') ?? [kind ?? 'present', 'absent'];
          return ensure === true || ensure === 'present' ? present : absent;
        },
      ),
    ),
  ];
}

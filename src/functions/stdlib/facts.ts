import type { CallContext } from '../../calls/context.js';
import { type Builtin, builtin, overload } from '../../calls/declare.js';
import { parseInteger } from '../../text/numbers.js';
import { versioncmp } from '../../text/versioncmp.js';
import { rubyEquals } from '../../values/equality.js';
import { asString, noMethod } from '../../values/ruby-errors.js';
import { Hash, type Value } from '../../values/value.js';
import { classic, ONE } from './classic.js';

const INTERFACE_FIELDS = new Map([
  ['ipaddress', 'ip'],
  ['macaddress', 'mac'],
]);

/** A part of `$facts`. Only the last step may be missing. */
export function requiredFact(context: CallContext, ...path: string[]): Value {
  return path.reduce<Value>((value, name) => {
    if (value instanceof Hash) return value.get(name) ?? null;
    const error = noMethod('[]', value);
    error.hint = `This needs the fact ${path.join('.')}.`;
    throw error;
  }, context.scope.find('::facts') ?? null);
}

function fact(name: string, context: CallContext): Value {
  let value = context.scope.find('::facts') ?? null;
  for (const match of name.matchAll(/([^."]+)|"([^"]+)"/g)) {
    if (value === null) return null;
    const step = match[1] ?? match[2];
    const index = Array.isArray(value) ? parseInteger(step) : undefined;
    if (value instanceof Hash) value = value.get(step) ?? null;
    else if (Array.isArray(value) && index !== undefined) value = value.at(Number(index)) ?? null;
    else {
      const walked = name.slice(0, Math.max(0, match.index - 1));
      const problem = Array.isArray(value) ? 'is an array; cannot index' : 'is not a collection; cannot walk';
      const message = `fact request for ${name} returning nil: '${walked}' ${problem} to '${step}'`;
      context.compile.host.log('warning', message, context.span);
      return null;
    }
  }
  return value;
}

function interfacesOf(context: CallContext, method: string): Hash {
  const interfaces = requiredFact(context, 'networking', 'interfaces');
  if (interfaces instanceof Hash) return interfaces;
  throw noMethod(method, interfaces);
}

/** Reads the legacy facts, such as `interfaces` and `ipaddress_eth0`. */
function legacyInterfaceTest(name: string, summary: string, kind: string): Builtin {
  return classic(name, summary, ONE, ([wanted], _, { scope }) => {
    const interfaces = scope.get('interfaces');
    if (interfaces === null) return false;
    if (typeof interfaces !== 'string') throw noMethod('split', interfaces);
    const names = [kind, ...interfaces.split(',').map((device) => `${kind}_${device.toLowerCase()}`)];
    return names.some((variable) => rubyEquals(scope.find(variable) ?? null, wanted));
  });
}

export const FACT_FUNCTIONS: Builtin[] = [
  builtin(
    'fact',
    'A fact by its dotted name, or undef.',
    overload<[string]>('String $fact_name', ([name], context) => fact(name, context)),
  ),
  builtin(
    'stdlib::os_version_gte',
    'Whether the node runs a system, in at least a version.',
    overload<[string, string]>('String[1] $os, String[1] $version', ([os, version], context) => {
      if (requiredFact(context, 'os', 'name') !== os) return false;
      return versioncmp(asString(requiredFact(context, 'os', 'release', 'major')), version) >= 0;
    }),
  ),
  builtin(
    'stdlib::has_interface_with',
    'Whether the node has an interface of a name, or with an address.',
    overload<[string]>('String[1] $interface', ([name], context) => interfacesOf(context, 'key?').has(name)),
    overload<[string, string]>(
      "Enum['macaddress','netmask','ipaddress','network','ip','mac'] $kind, String[1] $value",
      ([kind, wanted], context) =>
        [...interfacesOf(context, 'any?').values()].some(
          (fields) => fields instanceof Hash && fields.get(INTERFACE_FIELDS.get(kind) ?? kind) === wanted,
        ),
    ),
  ),
  legacyInterfaceTest('has_ip_address', 'Whether an interface has an address.', 'ipaddress'),
  legacyInterfaceTest('has_ip_network', 'Whether an interface is on a network.', 'network'),
];

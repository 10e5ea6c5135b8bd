import { argumentError, PupcError } from '../../base/errors.js';
import type { ResourceName } from '../../base/witness.js';
import type { CallContext } from '../../calls/context.js';
import { type Builtin, builtin, overload } from '../../calls/declare.js';
import { capitalize } from '../../text/letter-case.js';
import { rubyEquals } from '../../values/equality.js';
import { rubyClassName, rubyInspect, rubyToS } from '../../values/printing.js';
import { ResourceReference } from '../../values/reference.js';
import { noConversion, noMethod } from '../../values/ruby-errors.js';
import { isText, type Text, unboxed } from '../../values/strings.js';
import { flatten, Hash, isTruthy, type Value } from '../../values/value.js';
import { ANY_NUMBER, classic } from './classic.js';

function referenceOf(value: Value): ResourceReference {
  const reference = value instanceof ResourceReference ? value : ResourceReference.parse(rubyToS(value));
  if (reference?.title) return reference;
  throw argumentError(`No title provided and ${rubyInspect(rubyToS(value))} is not a valid resource reference`);
}

/** A bare type stands for all its resources. */
function resourcesOf(reference: Value, { catalog }: CallContext): readonly (ResourceName | undefined)[] {
  if (reference instanceof ResourceReference) {
    if (reference.title !== '') return [catalog.identify(reference.type, reference.title)];
    return catalog.resources().filter(({ type }) => type === reference.type);
  }
  if (!isText(reference)) throw argumentError(`Reference is not understood: '${rubyClassName(reference)}'`);
  const { type, title } = referenceOf(reference);
  const name = type.toLowerCase();
  const isKnown = name === 'class' || catalog.hasDefinition('type', name) || catalog.hasDefinition('define', name);
  // stdlib takes a type that it can't find for Class.
  return [catalog.identify(isKnown ? type : 'Class', title)];
}

function isDefinedWith(reference: Value, parameters: Value | undefined, context: CallContext): boolean {
  const { catalog } = context;
  return resourcesOf(reference, context).some((resource) => {
    if (!resource || resource === catalog.own) return false;
    if (!isTruthy(parameters) || unboxed(parameters) === '') return true;
    if (!(parameters instanceof Hash) && !Array.isArray(parameters)) throw noMethod('map', parameters ?? null);
    return [...parameters].every((entry) => {
      const [name = null, wanted = null] = Array.isArray(entry) ? entry : [entry];
      return rubyEquals(catalog.parameterOf(resource, rubyToS(name).toLowerCase()) ?? null, wanted);
    });
  });
}

function ensureResource(type: Value, titles: Value, parameters: Value, context: CallContext): void {
  for (const title of flatten([titles])) {
    if (isDefinedWith(`${rubyToS(type)}[${rubyToS(title)}]`, parameters, context)) continue;
    if (!isText(type)) throw noMethod('capitalize', type);
    context.call('create_resources', [capitalize(unboxed(type)), new Hash([[title, parameters]])]);
  }
}

function ensureArguments([type, title, parameters]: Value[]): [type: Value, title: Value, parameters: Value] {
  if (!isTruthy(type)) throw argumentError('Must specify a type');
  if (!isTruthy(title)) throw argumentError('Must specify a title');
  return [type, title, isTruthy(parameters) ? parameters : new Hash()];
}

function merged(defaults: Value, own: Value): Hash {
  if (!(defaults instanceof Hash)) throw noMethod('merge', defaults);
  if (!(own instanceof Hash)) throw noConversion(own, 'Hash');
  return new Hash([...defaults, ...own]);
}

/** `present` and `installed` mean the same, so the one already declared is used. */
function ensurePackage(name: Value, attributes: Hash, context: CallContext): void {
  const parameters = merged(Hash.of({ ensure: 'installed' }), attributes);
  const ensure = unboxed(parameters.get('ensure'));
  if (ensure === 'present' || ensure === 'installed') {
    const isPresent = isDefinedWith(`Package[${name}]`, Hash.of({ ensure: 'present' }), context.atTopScope());
    parameters.set('ensure', isPresent ? 'present' : 'installed');
  }
  ensureResource('package', name, parameters, context);
}

export const RESOURCE_FUNCTIONS: Builtin[] = [
  classic(
    'defined_with_params',
    'Whether a resource is declared, with these parameters.',
    ANY_NUMBER,
    ([reference, parameters], _, context) => {
      if (!isTruthy(reference)) throw argumentError('Must specify a reference');
      return isDefinedWith(reference, parameters, context);
    },
  ),
  classic('ensure_resource', 'Declares a resource, unless the same one exists.', ANY_NUMBER, (args, _, context) => {
    ensureResource(...ensureArguments(args), context);
    return null;
  }),
  classic('ensure_resources', 'As `ensure_resource`, for a hash of them.', ANY_NUMBER, (args, complain, context) => {
    const [type, resources, defaults] = ensureArguments(args);
    if (!(resources instanceof Hash)) throw complain('Requires second argument to be a Hash');
    for (const [title, own] of resources) {
      ensureResource(...ensureArguments([type, title, isTruthy(own) ? merged(defaults, own) : defaults]), context);
    }
    return null;
  }),
  builtin(
    'stdlib::ensure_packages',
    'Declares packages, unless the same ones exist.',
    overload<[Text | Text[], Hash?]>(
      'Variant[String[1], Array[String[1]]] $packages, Hash $default_attributes?',
      ([names, defaults = new Hash()], context) => {
        for (const name of [names].flat()) ensurePackage(name, defaults, context);
        return null;
      },
    ),
    overload<[Hash, Hash?]>(
      'Hash[String[1], Any] $packages, Hash $default_attributes?',
      ([packages, defaults = new Hash()], context) => {
        for (const [name, own] of packages) ensurePackage(name, merged(defaults, own), context);
        return null;
      },
    ),
  ),
  classic(
    'getparam',
    "A resource's parameter, or an empty string.",
    ANY_NUMBER,
    ([reference, given], _, { catalog }) => {
      const name = unboxed(given);
      if (!isTruthy(reference)) throw argumentError('Must specify a reference');
      if (typeof name !== 'string') throw argumentError('Must specify name of a parameter');
      if (name === '') return '';
      const { type, title } = referenceOf(reference);
      return catalog.find(type, title)?.get(name.toLowerCase()) ?? '';
    },
  ),
  builtin(
    'stdlib::str2resource',
    'The reference that a string such as `File[/a]` stands for.',
    overload<[string]>('String $res_string', ([text], { catalog }) => {
      const { type, title } = referenceOf(text);
      const resource = catalog.identify(type, title);
      if (resource) return new ResourceReference(resource.type, resource.title);
      const advice = 'this is parse order dependent and values should not be quoted';
      throw new PupcError(`stdlib::str2resource(): could not find ${type}[${title}], ${advice}`);
    }),
  ),
  classic(
    'assert_private',
    'Fails where a class or define is used from another module.',
    [0, 1, 'Wrong number of arguments given (#}) for 0 or 1)'],
    ([message], _, { scope }) => {
      if (rubyEquals(scope.get('module_name'), scope.get('caller_module_name'))) return null;
      const kind = scope.sourceKind === 'class' ? 'Class' : 'Definition';
      throw new PupcError(typeof message === 'string' ? message : `${kind} ${scope.sourceName} is private`);
    },
  ),
];

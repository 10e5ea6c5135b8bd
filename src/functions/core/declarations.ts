// The functions that add to the catalog, or ask about it.

import { argumentError, PupcError } from '../../base/errors.js';
import { NameMap } from '../../base/name-map.js';
import type { CallContext, ResourceView } from '../../calls/context.js';
import { type Builtin, builtin, legacyBuiltin, overload } from '../../calls/declare.js';
import { toLegacy, toLegacyArguments } from '../../calls/legacy.js';
import { plainName } from '../../syntax/names.js';
import { ClassType, known, ResourceType } from '../../types/index.js';
import { rubyToS } from '../../values/printing.js';
import { ResourceReference } from '../../values/reference.js';
import type { Type } from '../../values/rich.js';
import { noConversion, noMethod } from '../../values/ruby-errors.js';
import { unboxed } from '../../values/strings.js';
import { flatten, Hash, type Value } from '../../values/value.js';

function writtenClassName(value: Value): string {
  if (value === null) throw argumentError('Cannot use undef as a class name');
  if (value === '') throw argumentError('Cannot use empty string as a class name');
  if (typeof value === 'string') return value;
  if (value instanceof ClassType) {
    if (value.className === undefined) throw argumentError('Cannot use an unspecific Class[] Type');
    return value.className;
  }
  if (!(value instanceof ResourceType || value instanceof ResourceReference)) throw noMethod('downcase', null);
  const { title } = value;
  const resourceType = value instanceof ResourceType ? value.resourceType : value.type;
  const isClass = resourceType === 'class' || resourceType === 'Class';
  if (isClass && title !== undefined) return title;
  let given = `a Resource[${resourceType}]`;
  if (isClass || !resourceType) given = `an unspecific Resource[${isClass ? "'class'" : ''}]`;
  throw argumentError(`Cannot use ${given} where a Resource['class', name] is expected`);
}

function classNamesOf(args: readonly Value[]): string[] {
  return (args.some(Array.isArray) ? flatten(args) : args).map((value) => plainName(writtenClassName(value)));
}

function including(
  name: string,
  summary: string,
  relate?: (classes: ResourceView[], context: CallContext) => void,
): Builtin {
  return builtin(
    name,
    summary,
    overload<Value[]>('Any +$names', (args, context) => {
      const names = classNamesOf(args);
      const classes = context.catalog.include(names);
      relate?.(classes, context);
      return names.map((className) => new ClassType(className));
    }),
  );
}

/** What a hash of parameters gives, on top of the defaults. */
function parametersFrom(own: Hash, defaults: NameMap<Value>): NameMap<Value> {
  const parameters = defaults.copy();
  own.forEach((value, name) => {
    parameters.set(typeof name === 'string' ? name : rubyToS(toLegacy(name)), toLegacy(value));
  });
  return parameters;
}

/** The hashes of parameters are converted as they are read: a firewall rule has well over a hundred. */
function createResources(args: Value[], { catalog }: CallContext): Value {
  const [written] = toLegacyArguments([unboxed(args[0])]);
  const [, instances, defaults = new Hash()] = args;
  if (args.length > 3) {
    throw argumentError(`create_resources(): wrong number of arguments (${args.length}; must be 2 or 3)`);
  }
  if (!(instances instanceof Hash)) throw argumentError('create_resources(): second argument must be a hash');
  if (!(defaults instanceof Hash))
    throw argumentError('create_resources(): third argument, if provided, must be a hash');
  if (typeof written !== 'string') throw noMethod('sub', written);
  const form = written.startsWith('@@') ? 'exported' : written.startsWith('@') ? 'virtual' : 'regular';
  const type = (form === 'regular' ? written : written.replace(/^@@?/, '')).toLowerCase();
  if (type === 'class' && form !== 'regular') throw new PupcError('Classes are not virtualizable');
  const common = parametersFrom(defaults, new NameMap());
  const converted: [title: Value, parameters: Value | NameMap<Value>][] = [];
  instances.forEach((own, title) => {
    converted.push([toLegacy(title), own instanceof Hash ? parametersFrom(own, common) : toLegacy(own)]);
  });
  for (const [title, parameters] of converted) {
    if (!(parameters instanceof NameMap)) throw noConversion(parameters, 'Hash');
    catalog.declare({ type, titles: Array.isArray(title) ? title : [title], parameters, form });
  }
  return null;
}

function referenceText(value: Value): string {
  if (value instanceof ClassType && value.className !== undefined) return `Class[${value.className}]`;
  return value instanceof ResourceType && value.title !== undefined
    ? `${value.resourceType}[${value.title}]`
    : rubyToS(value);
}

function isDefined(subject: string | Type | ResourceReference, context: CallContext): boolean {
  const { catalog } = context;
  const isResourceType = (name: string): boolean =>
    catalog.hasDefinition('type', name) || catalog.hasDefinition('define', name);
  if (typeof subject === 'string') {
    if (/^\$\d+$/.test(subject)) return (context.scope.find(subject.slice(1)) ?? null) !== null;
    if (/^\$./.test(subject)) return context.scope.find(subject.slice(1)) !== undefined;
    if (subject === '' || subject === 'main') return subject === 'main';
    return isResourceType(subject.toLowerCase()) || catalog.hasDefinition('class', subject.toLowerCase());
  }
  // Puppet never finds a class by a reference that was read back from a parameter.
  if (subject instanceof ResourceReference)
    return subject.type !== 'Class' && !!catalog.identify(subject.type, subject.title);
  const outer = known(subject);
  const type = outer.kind === 'Type' ? outer.type : outer;
  if (type instanceof ResourceType) {
    const { resourceType, title } = type;
    if (resourceType === undefined) throw argumentError('The given resource type is a reference to all kind of types');
    return title === undefined ? isResourceType(resourceType.toLowerCase()) : !!catalog.identify(resourceType, title);
  }
  if (type instanceof ClassType) {
    const { className } = type;
    if (className === undefined) throw argumentError('The given class type is a reference to all classes');
    return outer.kind === 'Type' ? catalog.hasDefinition('class', className) : !!catalog.identify('Class', className);
  }
  if (outer.kind === 'Type') return false;
  throw argumentError(`Invalid argument of type 'Puppet::Pops::Types::P${outer.kind}Type' to 'defined'`);
}

export const DECLARATION_FUNCTIONS: Builtin[] = [
  including('include', 'Declares classes, unless they are declared already.'),
  including('contain', 'Includes classes, and makes them part of the calling class.', (classes, { catalog }) => {
    for (const resource of classes) catalog.contain(resource);
  }),
  including('require', 'Includes classes, and orders them before the calling class.', (classes, { scope }) => {
    if (classes.length === 0) return;
    const earlier = flatten([scope.resource.get('require') ?? null]).filter((value) => value !== null);
    scope.resource.set('require', [...earlier, ...classes.map(({ title }) => new ResourceReference('Class', title))]);
  }),
  {
    ...legacyBuiltin('create_resources', 'Declares a resource for each entry of a hash.', -3, createResources),
    convertsArguments: true,
  },
  legacyBuiltin('realize', 'Makes virtual resources real.', -2, (references, { catalog }) => {
    catalog.realize(flatten(references).map(referenceText));
    return null;
  }),
  builtin(
    'defined',
    'Says whether any of the variables, classes, types or resources exists.',
    overload<(string | Type)[]>(
      'Variant[String, Type[CatalogEntry], Type[Type[CatalogEntry]]] +$vals',
      (all, context) => all.some((subject) => isDefined(subject, context)),
    ),
  ),
  legacyBuiltin('tag', 'Tags the calling class or define, and so what it declares.', -2, (tags, { scope }) => {
    for (const tag of flatten(tags)) if (tag !== null) scope.resource.tag(rubyToS(tag));
    return null;
  }),
  legacyBuiltin('tagged', 'Says whether the calling class or the catalog has every tag.', -2, (tags, context) =>
    tags
      .map((tag) => rubyToS(tag).toLowerCase())
      .every((tag) => context.scope.resource.tags.has(tag) || context.catalog.tags().includes(tag)),
  ),
  builtin(
    'import',
    'Always fails: Puppet 4 removed it.',
    overload('Any *$args', () => {
      throw new PupcError(
        "Use of 'import' has been discontinued in favor of a manifest directory. See http://links.puppet.com/puppet-import-deprecation",
      );
    }),
  ),
];

import { isRescuable, PupcError } from '../../base/errors.js';
import { joinPath } from '../../base/paths.js';
import { describePlace, type Span } from '../../base/source.js';
import type { CallContext } from '../../calls/context.js';
import { type CatalogResource, referenceOf } from '../../catalog/catalog.js';
import type { AutomaticRelationship } from '../../catalog/graph.js';
import { textsOf, withoutTrailingSlashes } from '../../catalog/graph-names.js';
import type { Run } from '../../evaluator/run.js';
import { CallSite } from '../../evaluator/views/call-site.js';
import { stdlibResourceSchema } from '../../functions/stdlib/index.js';
import { type AgentView, RubyTypes } from '../../plugins/validation/index.js';
import { findCoreSchema } from '../../resources/core-schemas.js';
import { parseTitle } from '../../resources/identity.js';
import type { ResourceSchema } from '../../resources/schema.js';
import {
  type Agent,
  checkCoreResource,
  checkMetaparameters,
  type Provider,
  type Refusal,
} from '../../resources/validation/index.js';
import { rubyInspect, rubyToS } from '../../values/printing.js';
import { Hash, type Value } from '../../values/value.js';

const LEGACY_FACTS: ReadonlyMap<string, string> = new Map([
  ['os.name', 'operatingsystem'],
  ['os.family', 'osfamily'],
  ['os.release.major', 'operatingsystemmajrelease'],
]);

function hasSameAttributes({ attributes }: ResourceSchema, other: ResourceSchema): boolean {
  return attributes.size === other.attributes.size && [...attributes].every((name) => other.attributes.has(name));
}

/** Takes in a catalog's resources one by one, as the node's agent would. */
export class SimulatedAgent implements Agent, AgentView {
  readonly context: CallContext;
  readonly isWindows: boolean;
  readonly resources: CatalogResource[] = [];
  /** By type and title, alias or namevars. */
  private readonly names = new Map<string, CatalogResource>();
  private readonly ofRubyTypes = new Set<CatalogResource>();
  private started: RubyTypes | undefined = undefined;

  constructor(
    private readonly run: Run,
    private readonly normalizesPaths: boolean,
  ) {
    this.context = new CallSite(run.top, undefined);
    this.isWindows = [this.fact('os.family'), this.fact('os.name')].includes('windows');
  }

  /** Gives the values of the namevars, or throws where the resource's type refuses it. */
  examine(resource: CatalogResource): Value[] {
    const schema = this.schemaOf(resource);
    const reference = referenceOf(resource);
    const key = schema ? this.check(resource, schema) : [];
    if (!Array.isArray(key)) throw this.placed(resource, key);
    const refusal = checkMetaparameters(reference, resource.parameters, schema?.attributes);
    if (refusal) throw this.placed(resource, refusal);
    return key;
  }

  /** Also throws where the resource is one that is already there. */
  accept(resource: CatalogResource): void {
    const key = this.examine(resource);
    const schema = this.schemaOf(resource);
    this.resources.push(resource);
    this.claim(resource, [resource.title]);
    for (const alias of textsOf(resource.parameters.get('alias'))) this.claim(resource, [alias]);
    if (schema?.isomorphic && key.some((part) => part !== null)) this.claim(resource, this.munged(resource, key));
  }

  /** Takes a resource in unchecked, so that the types of others can find it. */
  assume(resource: CatalogResource): void {
    this.resources.push(resource);
    for (const name of [resource.title, ...(resource.aliases ?? [])])
      this.names.set(`${resource.type}\0${name}`, resource);
  }

  /** Those that a module's own type adds. */
  relationshipsOf(resource: CatalogResource): AutomaticRelationship[] {
    try {
      return this.ofRubyTypes.has(resource) ? this.ruby.relationshipsOf(resource) : [];
    } catch (cause) {
      if (!isRescuable(cause)) throw cause;
      throw this.placed(resource, { message: cause.message, cause });
    }
  }

  find(type: string, name: string): CatalogResource | undefined {
    const title = type === 'File' ? withoutTrailingSlashes(name) : name;
    return this.names.get(`${type}\0${name}`) ?? this.names.get(`${type}\0${title}`);
  }

  parametersOf(resource: CatalogResource): ReadonlyMap<string, Value> {
    const fromTitle = [...parseTitle(this.schemaOf(resource), resource.title)];
    return new Map([...fromTitle.filter(([, value]) => value !== null), ...resource.parameters]);
  }

  factValue(path: string): Value {
    const facts = this.run.top.find('facts');
    const dig = (value: Value, key: string): Value => (value instanceof Hash ? (value.get(key) ?? null) : null);
    return dig(facts ?? null, path) ?? path.split('.').reduce(dig, facts ?? null);
  }

  fact(path: string): string {
    return rubyToS(this.factValue(path) ?? this.factValue(LEGACY_FACTS.get(path) ?? path)).toLowerCase();
  }

  attributesOf(type: string): ReadonlySet<string> | undefined {
    return /^\w+$/.test(type) ? this.run.resourceTypes.find(type)?.schema?.attributes : undefined;
  }

  moduleProvider(type: string, name: string): Provider | undefined {
    return this.ruby.provider(type, name);
  }

  private get ruby(): RubyTypes {
    this.started ??= new RubyTypes(this, this.run.setup.surroundings && this.run.plugins.runtime);
    return this.started;
  }

  private schemaOf({ kind, type }: CatalogResource): ResourceSchema | undefined {
    return kind === 'compilable_type' ? this.run.resourceTypes.find(type)?.schema : undefined;
  }

  private check(resource: CatalogResource, schema: ResourceSchema): Refusal | Value[] {
    // A module that brings one of the agent's bundled types is that type's upstream, whose providers need a machine.
    const builtIn = findCoreSchema(schema.name) ?? (schema === stdlibResourceSchema(schema.name) ? schema : undefined);
    if (builtIn && (builtIn === schema || hasSameAttributes(builtIn, schema))) {
      const parameters = this.parametersOf(resource);
      return checkCoreResource({ reference: referenceOf(resource), schema: builtIn, parameters }, this);
    }
    this.ofRubyTypes.add(resource);
    return this.ruby.check(resource);
  }

  private munged({ type }: CatalogResource, key: Value[]): Value[] {
    const [path] = key;
    if (typeof path !== 'string') return key;
    if (type === 'Mount') return [withoutTrailingSlashes(path)];
    return type === 'File' && this.normalizesPaths && !this.isWindows ? [withoutTrailingSlashes(joinPath(path))] : key;
  }

  private claim(resource: CatalogResource, key: Value[]): void {
    const name = [resource.type, ...key.map(rubyToS)].join('\0');
    const other = this.names.get(name) ?? resource;
    this.names.set(name, other);
    if (other === resource) return;
    const [here, there] = [describePlace(resource), describePlace(other)];
    const reference = referenceOf(resource);
    const isSameTitle = key.length === 1 && key[0] === resource.title;
    const message = isSameTitle
      ? `Duplicate declaration: ${reference} is already declared at ${there}; cannot redeclare`
      : `Cannot alias ${reference} to ${rubyInspect(key)} at ${here}; resource ${rubyInspect([resource.type, ...key])} already declared ${there}`;
    const rubyClass = isSameTitle ? 'Puppet::Error' : 'ArgumentError';
    const error = this.placed(resource, { message, cause: new PupcError(message, { rubyClass }) });
    error.notes.push({ message: `${referenceOf(other)} is the same resource`, span: this.spanOf(other) });
    throw error;
  }

  private spanOf({ type, title }: CatalogResource, attribute = ''): Span | undefined {
    const declared = this.run.draft.table.all.find((one) => one.type === type && one.title === title);
    return declared?.parameters.get(attribute)?.span ?? declared?.span;
  }

  private placed(resource: CatalogResource, { message, attribute, cause }: Refusal & { cause?: PupcError }): PupcError {
    return new PupcError(message, {
      rubyClass: cause?.rubyClass ?? 'Puppet::ResourceError',
      span: this.spanOf(resource, attribute),
      place: { file: resource.file, line: resource.line },
      notes: cause?.notes ?? [],
    });
  }
}

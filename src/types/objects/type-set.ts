import { argumentError } from '../../base/errors.js';
import type { Type } from '../../values/rich.js';
import { Hash, type Value } from '../../values/value.js';
import { nameOfType, printExpanded } from '../algebra/printing.js';
import { builtinType } from '../build/builtins.js';
import { readDefinition } from '../build/by-name.js';
import { QUALIFIED_NAME, SIMPLE_NAME } from '../build/name-patterns.js';
import { internalType } from '../build/parse.js';
import type { TypeResolver } from '../context.js';
import { assertInstance } from '../mismatch/index.js';
import { DataType } from '../model/data-type.js';
import { SemVer, SemVerRange } from '../scalars/index.js';
import { objectFieldsType } from './definition.js';
import { ANNOTATIONS } from './members.js';

const RUNTIME_AUTHORITY = 'http://puppet.com/2016.1/runtime';
const DEFAULT_NAME = 'DefaultTypeSet';

function fieldsType(): Type {
  const uri = String.raw`Pattern[/[a-zA-Z][-+.a-zA-Z\d]*:/]`;
  const reference = `Struct[{
    name => ${QUALIFIED_NAME}, version_range => Variant[String[1], SemVerRange], Optional[name_authority] => ${uri}, ${ANNOTATIONS}}]`;
  return internalType(`Struct[{
    Optional[pcore_uri] => ${uri},
    pcore_version => Variant[String[1], SemVer],
    Optional[name_authority] => ${uri},
    Optional[name] => ${QUALIFIED_NAME},
    Optional[version] => Variant[String[1], SemVer],
    Optional[types] => Hash[${SIMPLE_NAME}, Variant[Type, ${objectFieldsType()}], 1],
    Optional[references] => Hash[${SIMPLE_NAME}, ${reference}, 1],
    ${ANNOTATIONS}}]`);
}

interface Reference {
  readonly name: string;
  readonly authority: string | undefined;
  readonly range: SemVerRange;
}

interface Contents {
  readonly fields: Hash;
  readonly version: SemVer | undefined;
  readonly types: ReadonlyMap<string, Type>;
  readonly references: ReadonlyMap<string, Reference>;
  /** The referenced sets, by their alias in lower case. */
  readonly sets: Map<string, TypeSet>;
}

function emptyContents(): Contents {
  return { fields: new Hash(), version: undefined, types: new Map(), references: new Map(), sets: new Map() };
}

/** A versioned group of named types. */
export class TypeSet extends DataType {
  readonly kind = 'TypeSet';
  private contents: Contents | undefined = undefined;

  constructor(
    readonly name: string | undefined,
    private define: ((set: TypeSet) => Value) | undefined,
    /** Finds the sets that it refers to. Absent for one made in an expression, whose references stay unread. */
    private resolver?: TypeResolver,
  ) {
    super();
  }

  static createDefault(): TypeSet {
    return new TypeSet(DEFAULT_NAME, () =>
      Hash.of({
        pcore_uri: 'http://puppet.com/2016.1/pcore',
        pcore_version: '1.0.0',
        name_authority: RUNTIME_AUTHORITY,
        version: '0.0.0',
      }),
    );
  }

  /** `TypeSet[fields]` in an expression. */
  static of(fields: Value): Type {
    if (fields === null || (fields instanceof Hash && fields.size === 0)) return builtinType('TypeSet') as Type;
    const name = fields instanceof Hash ? fields.get('name') : undefined;
    return readDefinition(new TypeSet(typeof name === 'string' ? name : undefined, () => fields));
  }

  get isDefault(): boolean {
    return this.name === DEFAULT_NAME;
  }

  get annotations(): Hash | undefined {
    return (this.resolve().fields.get('annotations') ?? undefined) as Hash | undefined;
  }

  /** A type of this set, or of a referenced one as `Alias::Name`. Case does not matter. */
  find(name: string): Type | undefined {
    const { types, sets } = this.resolve();
    const wanted = name.toLowerCase();
    for (const [own, type] of types) if (own.toLowerCase() === wanted) return type;
    const [first, ...rest] = wanted.split('::');
    return rest.length === 0 ? sets.get(first) : sets.get(first)?.find(rest.join('::'));
  }

  defines(type: Type): boolean {
    return [...this.resolve().types.values()].includes(type);
  }

  /** What the type is called inside this set. */
  nameFor(type: Type, seen: readonly TypeSet[] = []): string | undefined {
    const { types, references, sets } = this.resolve();
    for (const [name, own] of types) if (own === type) return name;
    for (const alias of seen.includes(this) ? [] : references.keys()) {
      const name = sets.get(alias.toLowerCase())?.nameFor(type, [...seen, this]);
      if (name) return `${alias}::${name}`;
    }
    return undefined;
  }

  isInstance(value: Value): boolean {
    return value instanceof TypeSet;
  }

  initHash(): Hash {
    const { fields, version, references } = this.resolve();
    const authority = fields.get('name_authority');
    const referenceFields = Array.from(references, ([alias, reference]): [Value, Value] => [
      alias,
      Hash.of({
        name_authority: reference.authority === authority ? undefined : reference.authority,
        name: reference.name,
        version_range: reference.range.toString(),
      }),
    ]);
    return Hash.of({
      annotations: this.annotations,
      pcore_uri: fields.get('pcore_uri'),
      pcore_version: fields.get('pcore_version')?.toString(),
      name_authority: authority,
      name: this.name ?? null,
      version: version?.toString(),
      types: fields.get('types'),
      references: references.size > 0 ? new Hash(referenceFields) : undefined,
    });
  }

  override toString(): string {
    return printExpanded(this);
  }

  resolve(): Contents {
    if (this.contents) return this.contents;
    this.contents = emptyContents();
    try {
      // Its types find each other through `contents`, so that is set before they are read.
      this.contents = this.readContents(this.define?.(this) ?? null);
      if (this.resolver) this.link(this.contents, this.resolver);
    } catch (error) {
      this.contents = undefined;
      throw error;
    }
    this.define = undefined;
    this.resolver = undefined;
    return this.contents;
  }

  private readContents(given: Value): Contents {
    const fields = new Hash(assertInstance('TypeSet initializer', fieldsType(), given) as Hash);
    if (this.resolver) fields.set('name_authority', RUNTIME_AUTHORITY);
    const pcoreVersion = SemVer.parse(`${fields.get('pcore_version')}`);
    if (!SemVerRange.parse('1.x').includes(pcoreVersion)) {
      throw argumentError(
        `The pcore version for ${this.label} is not understood by this runtime. Expected range 1.x, got ${pcoreVersion}`,
      );
    }
    const version = fields.has('version') ? SemVer.parse(`${fields.get('version')}`) : undefined;
    const types = new Map((fields.get('types') ?? []) as Iterable<[string, Type]>);
    const references = new Map<string, Reference>();
    for (const [alias, spec] of (fields.get('references') ?? []) as Iterable<[string, Hash]>) {
      const authority = (spec.get('name_authority') ?? fields.get('name_authority')) as string | undefined;
      const reference = {
        name: `${spec.get('name')}`,
        authority,
        range: SemVerRange.parse(`${spec.get('version_range')}`),
      };
      if ([...references.values()].some((other) => overlap(reference, other))) {
        throw argumentError(
          `${this.label} references TypeSet '${authority}/${reference.name}' more than once using overlapping version ranges`,
        );
      }
      if (types.has(alias)) {
        throw argumentError(
          `${this.label} references a TypeSet using alias '${alias}'. The alias collides with the name of a declared type`,
        );
      }
      references.set(alias, reference);
    }
    return { fields, version, types, references, sets: new Map() };
  }

  private link({ types, references, sets }: Contents, resolver: TypeResolver): void {
    for (const [alias, { name, authority, range }] of references) {
      const subject = `${this.label} reference to TypeSet named '${name}'`;
      const set = authority === RUNTIME_AUTHORITY ? (builtinType(name) ?? resolver.resolveType(name)) : undefined;
      if (!set) throw argumentError(`${subject} cannot be resolved`);
      if (!(set instanceof TypeSet)) throw argumentError(`${subject} resolves to a ${nameOfType(set)}`);
      const { version } = set.resolve();
      if (!version || !range.includes(version)) {
        throw argumentError(`${subject} resolves to an incompatible version. Expected ${range}, got ${version ?? ''}`);
      }
      sets.set(alias.toLowerCase(), set);
    }
    for (const type of types.values()) readDefinition(type);
  }

  private get label(): string {
    return `TypeSet '${this.name ?? ''}'`;
  }
}

/** Puppet takes any two ranges on one set to overlap, since an empty intersection is still a range to it. */
function overlap(a: Reference, b: Reference): boolean {
  return a.name === b.name && a.authority === b.authority;
}

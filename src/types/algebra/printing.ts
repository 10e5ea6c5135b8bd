// Every type class imports this file, so it may import none of them but as a type.

import { formatFloat } from '../../text/float.js';
import { capitalizeName } from '../../values/reference.js';
import { Regexp } from '../../values/regexp.js';
import { RubySymbol, Type } from '../../values/rich.js';
import { isText, unboxed } from '../../values/strings.js';
import { Hash, Rich, type Value } from '../../values/value.js';
import type { TypeAlias } from '../model/alias.js';
import type { CallableType } from '../model/callable.js';
import type { StructMember } from '../model/collections.js';
import { type KnownType, known } from '../model/known.js';
import type { IntegerType } from '../model/scalars.js';
import type { ObjectInstance } from '../objects/instance.js';
import type { ObjectType } from '../objects/object-type.js';
import type { TypeSet } from '../objects/type-set.js';
import { quoteString } from './quote.js';

export interface PrintOptions {
  /** Spell out aliases and object types. */
  readonly expanded?: boolean;
  /** Put hash entries on lines of their own, starting at this depth. */
  readonly indent?: number;
  readonly indentWidth?: number;
  /** For a value that has no literal form, which shows as `Instance of` its type. */
  readonly typeOf?: (value: Value) => Type;
}

const NEVER_EXPANDED: readonly string[] = [
  'Data',
  'RichData',
  'RichDataKey',
  'Puppet::LookupKey',
  'Puppet::LookupValue',
];
const QUOTED: readonly string[] = ['SemVer', 'SemVerRange', 'Timestamp', 'Timespan'];

export function printType(type: Type): string {
  return new Printer({}).type(type);
}

export function printExpanded(type: Type): string {
  return new Printer({ expanded: true }).type(type);
}

/** A value as it appears among a type's parameters. */
export function printValue(value: Value, options: PrintOptions = {}): string {
  return new Printer(options).value(value);
}

/** Ruby's `Type#name`: `Integer`, or the name of an alias or object type. */
export function nameOfType(subject: Type): string {
  const type = known(subject);
  if (type.kind === 'TypeAlias' || type.kind === 'Object' || type.kind === 'TypeSet') return type.name ?? type.kind;
  return simpleNameOfType(type);
}

export function simpleNameOfType(subject: Type): string {
  const type = known(subject);
  if (type.kind === 'ObjectExtension') return simpleNameOfType(type.base);
  return type.kind === 'Object' ? type.label.replace(/^.*::/, '') : type.kind;
}

function bounds(min: number | bigint, max: number | bigint, print: (bound: never) => string = String): string[] {
  if (max === Infinity) return min === -Infinity ? [] : [print(min as never)];
  return [min === -Infinity ? 'default' : print(min as never), print(max as never)];
}

function sizeBounds(size: IntegerType | undefined): string[] {
  return size ? bounds(size.min, size.max) : [];
}

function isAny(type: Type): boolean {
  return known(type).kind === 'Any';
}

function withParameters(name: string, parameters: readonly string[]): string {
  return parameters.length === 0 ? name : `${name}[${parameters.join(', ')}]`;
}

class Printer {
  private expanded: boolean;
  private depth: number | undefined;
  private readonly expanding = new Set<Type>();
  /** Inside a type set, its types go by their short names. */
  private typeSet: TypeSet | undefined = undefined;

  constructor(private readonly options: PrintOptions) {
    this.expanded = options.expanded ?? false;
    this.depth = options.indent;
  }

  value(value: Value): string {
    if (value === null) return 'undef';
    if (isText(value)) return quoteString(unboxed(value));
    if (Array.isArray(value)) return this.array(value);
    if (value instanceof Hash) return this.hash(value, (key, entry) => `${this.value(key)} => ${this.value(entry)}`);
    if (value instanceof Type) return this.type(value);
    return value instanceof Rich ? this.rich(value) : String(value);
  }

  type(subject: Type): string {
    const type = known(subject);
    switch (type.kind) {
      case 'TypeAlias':
        return this.alias(type);
      case 'Object':
        return this.object(type);
      case 'TypeSet':
        return this.set(type);
      case 'ObjectExtension':
        return withParameters(nameOfType(type), this.all(type.initParameters()));
      case 'Resource':
        return withParameters(capitalizeName(type.resourceType ?? 'Resource'), this.given(type.title));
      default:
        return withParameters(type.kind, this.parameters(type));
    }
  }

  private parameters(type: KnownType): string[] {
    switch (type.kind) {
      case 'Boolean':
        return this.given(type.value);
      case 'Integer':
        return bounds(type.min, type.max);
      case 'Float':
        return bounds(type.min, type.max, formatFloat);
      case 'Timestamp':
      case 'Timespan':
        if (!type.max || type.min?.equals(type.max)) return this.given(type.min);
        return [type.min ? this.value(type.min) : 'default', this.value(type.max)];
      case 'String':
      case 'Collection':
        return sizeBounds(type.size);
      case 'Enum':
        return this.all(type.caseInsensitive && type.values.length > 0 ? [...type.values, true] : type.values);
      case 'Pattern':
        return this.all(type.patterns);
      case 'Regexp':
        return this.given(type.pattern);
      case 'SemVer':
        return this.all(type.ranges);
      case 'URI':
        return this.given(type.parts);
      case 'Array':
        return this.contents([type.element], type.size);
      case 'Hash':
        return this.contents([type.keyType, type.valueType], type.size);
      case 'Tuple':
        return type.types.length === 0 ? [] : [...this.all(type.types), ...sizeBounds(type.size)];
      case 'Struct':
        return type.members.length === 0 ? [] : [this.block('{}', type.members, (member) => this.member(member))];
      case 'Variant':
        return this.all(type.types);
      case 'Optional':
      case 'NotUndef': {
        const inner = type.type && known(type.type);
        return this.given(inner?.kind === 'String' ? (inner.value ?? inner) : inner);
      }
      case 'Sensitive':
        return isAny(type.type) ? [] : [this.type(type.type)];
      case 'Type':
      case 'Iterable':
      case 'Iterator':
        return this.given(type.type);
      case 'Init':
        return [...this.given(type.type), ...this.all(type.args)];
      case 'Runtime':
        return type.runtime === undefined ? [] : [type.runtime, this.value(type.className ?? null)];
      case 'Callable': {
        const parameters = this.callable(type);
        return type.returns ? [`[${parameters.join(', ')}]`, this.type(type.returns)] : parameters;
      }
      case 'Class':
        return type.className === undefined ? [] : [type.className];
      case 'TypeReference':
        return [quoteString(type.text)];
      default:
        return [];
    }
  }

  private all(values: readonly Value[]): string[] {
    return values.map((value) => this.value(value));
  }

  private given(value: Value | undefined): string[] {
    return value === undefined ? [] : [this.value(value)];
  }

  private contents(types: readonly Type[], size: IntegerType | undefined): string[] {
    if (size?.max === 0) return ['0', '0'];
    return !size && types.every(isAny) ? [] : [...this.all(types), ...sizeBounds(size)];
  }

  /** A bare key is optional exactly when its value may be undef. */
  private member({ name, optional, type }: StructMember): string {
    const key = quoteString(name);
    const wrapped = optional === type.isInstance(null) ? key : `${optional ? 'Optional' : 'NotUndef'}[${key}]`;
    return `${wrapped} => ${this.type(type)}`;
  }

  private callable({ parameters, block }: CallableType): string[] {
    if (!parameters) return [];
    const types = this.all(parameters.types.filter((type) => known(type).kind !== 'Unit'));
    const size = parameters.types.length === 0 ? ['0', '0'] : sizeBounds(parameters.size);
    return [...types, ...size, ...this.given(block)];
  }

  private alias(alias: TypeAlias): string {
    const expand = this.expanded && !this.expanding.has(alias);
    const set = this.typeSet;
    if (set && !(expand && set.defines(alias))) return set.nameFor(alias) ?? alias.name;
    if (!expand || NEVER_EXPANDED.includes(alias.name)) return alias.name;
    this.expanding.add(alias);
    const target = this.type(alias.target);
    this.expanding.delete(alias);
    return set ? target : `${alias.name} = ${target}`;
  }

  private object(type: ObjectType): string {
    if (!this.expanded) return this.typeSet?.nameFor(type) ?? type.label;
    this.expanded = false;
    const fields = this.hash(type.initHash(!this.typeSet?.defines(type)), (key, value) => {
      const holdsMembers = value instanceof Hash && (key === 'attributes' || key === 'functions');
      return `${key} => ${holdsMembers ? this.members(value) : this.value(value)}`;
    });
    this.expanded = true;
    return `Object[${fields}]`;
  }

  private members(members: Hash): string {
    const field = (key: Value, value: Value): string => `${key} => ${key === 'kind' ? value : this.value(value)}`;
    return this.hash(
      members,
      (name, spec) => `${this.value(name)} => ${spec instanceof Hash ? this.hash(spec, field) : this.value(spec)}`,
    );
  }

  private set(set: TypeSet): string {
    const outer = this.typeSet;
    this.typeSet = set;
    const field = (key: Value, value: Value): string => {
      const named = value instanceof Hash && (key === 'types' || key === 'references');
      return `${key} => ${named ? this.hash(value, (name, entry) => `${name} => ${this.value(entry)}`) : this.value(value)}`;
    };
    const fields = this.hash(set.initHash(), field);
    this.typeSet = outer;
    return `TypeSet[${fields}]`;
  }

  private rich(value: Rich): string {
    if (value instanceof Regexp) return value.delimited;
    if (value instanceof RubySymbol || value.typeName === 'Default') return value.toString();
    if ('initHash' in value) {
      const instance = value as ObjectInstance;
      return `${instance.typeName}(${this.value(instance.initHash())})`;
    }
    if (QUOTED.includes(value.typeName)) return `'${value}'`;
    if (value.typeName === 'URI') return `URI(${quoteString(value.toString())})`;
    return `Instance of ${this.options.typeOf?.(value) ?? value.typeName}`;
  }

  private array(values: readonly Value[]): string {
    const room = this.depth === undefined ? Infinity : 100 - this.margin().length;
    const fits = room === Infinity || values.reduce<number>((sum, value) => sum + widthOf(value), 0) < room;
    return fits ? `[${this.all(values).join(', ')}]` : this.block('[]', values, (value) => this.value(value));
  }

  private hash(hash: Hash, entry: (key: Value, value: Value) => string): string {
    return this.block('{}', [...hash], ([key, value]) => entry(key, value));
  }

  private block<Item>([open, close]: string, items: readonly Item[], print: (item: Item) => string): string {
    if (this.depth === undefined) return `${open}${items.map(print).join(', ')}${close}`;
    this.depth++;
    const lines = items.map((item) => `\n${this.margin()}${print(item)}`);
    this.depth--;
    return `${open}${lines.join(',')}\n${this.margin()}${close}`;
  }

  private margin(): string {
    return ' '.repeat((this.depth ?? 0) * (this.options.indentWidth ?? 2));
  }
}

/** Roughly how wide a value prints. Anything with structure counts as too wide for one line. */
function widthOf(value: Value): number {
  if (isText(value)) return unboxed(value).length + 2;
  if (Array.isArray(value)) return value.length === 0 ? 2 : Infinity;
  if (value instanceof Hash) return value.size === 0 ? 2 : Infinity;
  if (value instanceof Rich) return value.typeName === 'Default' ? value.inspect().length : Infinity;
  return String(value ?? 'nil').length;
}

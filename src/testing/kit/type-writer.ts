import { known, type TypeAlias } from '../../types/index.js';
import type { Type } from '../../values/rich.js';

const SCALARS = ['string', 'number', 'bigint', 'boolean'];

/** Writes Puppet's types as the TypeScript types of the values that a test may give. Ranges and patterns are not kept. */
export class TypeWriter {
  private readonly written = new Map<string, string>();

  constructor(private readonly tolerating: (resolve: () => Type) => Type | undefined) {}

  /** A declaration for each alias that was met. */
  aliases(): string[] {
    return [...this.written.keys()].sort().map((name) => `export type ${name} = ${this.written.get(name)};`);
  }

  /** Puppet code can stand for a value of any type, and undef for a parameter's default. */
  union(type: Type, orUndef = false): string {
    const choices = new Set([...this.write(type), ...(orUndef ? ['null'] : []), 'Expression']);
    return choices.has('Value') ? 'Value' : [...choices].join(' | ');
  }

  write(given: Type): string[] {
    const type = known(given);
    switch (type.kind) {
      case 'Undef':
        return ['null'];
      case 'Boolean':
        return [String(type.value ?? 'boolean')];
      case 'Integer':
      case 'Numeric':
        return ['number', 'bigint'];
      case 'Float':
        return ['number'];
      case 'String':
        return [type.value === undefined ? 'string' : JSON.stringify(type.value)];
      case 'Pattern':
        return ['string'];
      case 'Enum':
        return type.caseInsensitive || type.values.length === 0
          ? ['string']
          : type.values.map((one) => JSON.stringify(one));
      case 'Scalar':
      case 'ScalarData':
        return SCALARS;
      case 'Array':
        return [`readonly (${this.union(type.element)})[]`];
      case 'Tuple': {
        const items = type.types.map((item) => this.union(item));
        return [
          type.size || items.length === 0
            ? `readonly (${items.join(' | ') || 'Value'})[]`
            : `readonly [${items.join(', ')}]`,
        ];
      }
      case 'Hash':
        return this.hash(type.keyType, type.valueType);
      case 'Struct': {
        const members = type.members.map(
          (member) =>
            `readonly ${JSON.stringify(member.name)}${member.optional ? '?' : ''}: ${this.union(member.type)}`,
        );
        return [members.length > 0 ? `{ ${members.join('; ')} }` : 'Readonly<Record<string, never>>'];
      }
      case 'Variant':
        return type.types.flatMap((one) => this.write(one));
      case 'Optional':
        return type.type ? [...this.write(type.type), 'null'] : ['Value'];
      case 'NotUndef':
        return type.type ? this.write(type.type).filter((one) => one !== 'null') : ['Value'];
      case 'Sensitive':
        return [`SensitiveValue<${this.union(type.type)}>`];
      case 'TypeAlias':
        return [this.alias(type)];
      case 'Any':
      case 'Collection':
      case 'Iterable':
      case 'Init':
      case 'TypeReference':
        return ['Value'];
      default:
        return [];
    }
  }

  /** Keys that are not text need a Map. */
  private hash(key: Type, value: Type): string[] {
    const [keys, values] = [this.write(key), this.union(value)];
    if (keys.length > 0 && keys.every((one) => one.startsWith('"')))
      return [`{ readonly [key in ${keys.join(' | ')}]?: ${values} }`];
    const byText = `{ readonly [key: string]: ${values} }`;
    return keys.join() === 'string' ? [byText] : [byText, `ReadonlyMap<${this.union(key)}, ${values}>`];
  }

  private alias(alias: TypeAlias): string {
    if (/^(Rich)?Data$/.test(alias.name)) return 'Value';
    // The suffix keeps an alias apart from TypeScript's own names and the imported ones.
    const name = alias.name.includes('::') ? alias.name.replaceAll('::', '$') : `${alias.name}$`;
    if (this.written.has(name)) return name;
    this.written.set(name, 'Value');
    const target = this.tolerating(() => alias.target);
    const choices = new Set(target ? this.write(target) : ['Value']);
    choices.delete(name);
    this.written.set(name, [...choices].join(' | ') || 'Expression');
    return name;
  }
}

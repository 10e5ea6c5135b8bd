import { textFromBytes } from '../base/bytes.js';
import type { CatalogResource } from '../catalog/catalog.js';
import { nameOf } from '../catalog/graph.js';
import { REDACTED, type Redactor } from '../text/secrets.js';
import { toRichData } from '../types/index.js';
import { unwrapAll } from '../values/nested.js';
import { type Plain, toPlain } from '../values/plain.js';
import { rubyToS } from '../values/printing.js';
import { Binary, Sensitive } from '../values/rich.js';
import { flatten, Hash, Rich, type Value } from '../values/value.js';
import type { DeclaredResource } from './emitter.js';
import { Skip } from './skip.js';

/** These steer the work rather than end up in a file, so a placeholder would only break it. */
const STEERING: ReadonlySet<string> = new Set(['path', 'source', 'ensure', 'mode', 'order', 'match', 'after']);

function holds(value: Value, test: (rich: Rich) => boolean): boolean {
  if (typeof value !== 'object' || value === null) return false;
  if (value instanceof Rich) return test(value) || (value instanceof Sensitive && holds(value.value, test));
  return (Array.isArray(value) || value instanceof Hash) && [...value.values()].some((item) => holds(item, test));
}

const isDeferred = (rich: Rich): boolean => rich.typeName === 'Deferred';
const isSensitive = (rich: Rich): boolean => rich instanceof Sensitive;

function textOf(value: Value): string {
  if (typeof value === 'string') return value;
  if (value instanceof Sensitive) return textOf(value.value);
  return value instanceof Binary ? textFromBytes(value.bytes) : rubyToS(value);
}

/** The texts that a catalog itself marks as Sensitive. */
export function secretsIn(resources: readonly CatalogResource[]): string[] {
  const secrets: string[] = [];
  const visit = (value: Value, isSecret: boolean): void => {
    if (value instanceof Sensitive) visit(value.value, true);
    else if (Array.isArray(value) || value instanceof Hash) for (const item of value.values()) visit(item, isSecret);
    else if (isSecret && (typeof value === 'string' || value instanceof Binary)) secrets.push(textOf(value));
  };
  for (const { parameters, sensitiveParameters } of resources) {
    for (const [name, value] of parameters) visit(value, sensitiveParameters.includes(name));
  }
  return secrets;
}

export class Declared implements DeclaredResource {
  readonly type: string;
  readonly title: string;
  readonly name: string;
  /** A placeholder was handed out, so what this resource writes is not the real thing. */
  gavePlaceholder = false;

  constructor(
    readonly resource: CatalogResource,
    /** Undefined where secrets are shown. */
    private readonly redactor: Redactor | undefined,
  ) {
    this.type = resource.type;
    this.title = resource.title;
    this.name = nameOf(resource);
  }

  has(parameter: string): boolean {
    return this.resource.parameters.has(parameter);
  }

  value(parameter: string): Plain | undefined {
    const value = this.read(parameter);
    return value === undefined ? undefined : toPlain(toRichData(value, { warn: () => {} }));
  }

  text(parameter: string): string | undefined {
    const value = this.read(parameter);
    return typeof value === 'string' || value === undefined ? value : this.texts(parameter)[0];
  }

  texts(parameter: string): string[] {
    return flatten([this.read(parameter) ?? null])
      .filter((item) => item !== null)
      .map(textOf);
  }

  flag(parameter: string, byDefault = false): boolean {
    const text = this.text(parameter);
    return text === undefined ? byDefault : /^(true|yes)$/i.test(text);
  }

  isHidden(parameter: string): boolean {
    if (!this.redactor || STEERING.has(parameter)) return false;
    const { parameters, sensitiveParameters } = this.resource;
    const value = parameters.get(parameter);
    if (parameter === 'content' && typeof value === 'string' && this.redactor.isPartlySecret(value)) return false;
    return sensitiveParameters.includes(parameter) || holds(value ?? null, isSensitive);
  }

  /** Skips the resource where only the agent can work out the value of its name. */
  assertNamed(): void {
    this.read('name');
    this.read('path');
  }

  private read(parameter: string): Value | undefined {
    const value = this.resource.parameters.get(parameter);
    if (value === undefined) return undefined;
    if (holds(value, isDeferred))
      throw new Skip('deferred', `The '${parameter}' of ${this.type}[${this.title}] is Deferred to the agent`);
    if (!this.isHidden(parameter)) {
      if (
        typeof value !== 'string' ||
        !this.resource.sensitiveParameters.includes(parameter) ||
        STEERING.has(parameter)
      )
        return unwrapAll(value);
      const text = this.redactor?.hideIfShort(value) ?? value;
      this.gavePlaceholder ||= text !== value;
      return text;
    }
    this.gavePlaceholder = true;
    return parameter === 'content' ? `${REDACTED}\n` : REDACTED;
  }
}

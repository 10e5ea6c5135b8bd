// All that a unit may learn beside its arguments and files. Each question can be asked again in another compile.
import { serialOf } from '../../base/serials.js';
import type { Span } from '../../base/source.js';
import type { DefinitionKind } from '../../calls/context.js';

/** The scopes that a unit can see. Functions and EPP put frames of their own on the last two. */
export type ScopeRole = 'caller' | 'global' | 'top';

/** `template` is the way that ERB's `@name` reads. */
export type Sight = 'code' | 'template';

type AboutName =
  | 'function'
  | 'legacy function'
  | 'resource type'
  | 'constant'
  | 'started class'
  | 'odd name'
  | 'missing file'
  | 'cached';

export type Question =
  | { kind: 'variable'; name: string; role: ScopeRole; sight: Sight; path: readonly string[] }
  | { kind: AboutName; name: string }
  | { kind: 'definition'; name: string; of: DefinitionKind }
  | { kind: 'resource'; name: string; type: string }
  | { kind: 'parameter'; name: string; type: string; title: string }
  | { kind: 'defaults'; name: string; role: ScopeRole }
  | { kind: 'own resource'; role: ScopeRole }
  | { kind: 'warned'; key: string | Span }
  | { kind: 'ruby' };

export function idOf(question: Question): string {
  switch (question.kind) {
    case 'variable': {
      const { role, sight, name, path } = question;
      return `${role} ${sight} ${name.length} ${name}${path.length === 0 ? '' : JSON.stringify(path)}`;
    }
    case 'definition':
      return `definition ${question.of} ${question.name}`;
    case 'resource':
      return `resource ${question.type.length} ${question.type}${question.name}`;
    case 'parameter':
      return `parameter ${JSON.stringify([question.type, question.title, question.name])}`;
    case 'defaults':
      return `defaults ${question.role} ${question.name}`;
    case 'own resource':
      return `own resource ${question.role}`;
    case 'warned':
      return `warned ${typeof question.key === 'string' ? `"${question.key}` : serialOf(question.key)}`;
    case 'ruby':
      return 'ruby';
    default:
      return `${question.kind}: ${question.name}`;
  }
}

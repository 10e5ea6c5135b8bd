// The grammar of each parser, as Chevrotain recorded it, in a form that can be printed and drawn.
import {
  Alternation,
  type EmbeddedActionsParser,
  type IProduction,
  Lexer,
  NonTerminal,
  Option,
  Repetition,
  RepetitionMandatory,
  RepetitionMandatoryWithSeparator,
  RepetitionWithSeparator,
  Terminal,
  type TokenType,
} from 'chevrotain';

export type Term =
  | { readonly kind: 'literal' | 'token' | 'rule'; readonly text: string }
  | { readonly kind: 'sequence' | 'choice'; readonly items: readonly Term[] }
  | { readonly kind: 'optional'; readonly item: Term }
  /** One or more. */
  | { readonly kind: 'repeat'; readonly item: Term; readonly separator?: Term };

export interface Language {
  readonly name: string;
  readonly title: string;
  readonly notes: readonly string[];
  readonly parser: EmbeddedActionsParser;
  readonly tokens: readonly TokenType[];
  readonly roots: readonly string[];
  /** What each token is that has no fixed text, or whose text does not say all. */
  readonly meanings: Readonly<Record<string, string>>;
}

export interface Grammar {
  /** Each rule before those that it uses. */
  readonly rules: ReadonlyMap<string, Term>;
  readonly tokens: ReadonlyMap<string, string>;
}

export function grammarOf(language: Language): Grammar {
  const recorded = language.parser.getGAstProductions();
  const rules = new Map<string, Term>();
  const tokens = new Map<string, string>();

  const tokenTerm = (token: TokenType): Term => {
    const members = language.tokens.filter((other) => other.CATEGORIES?.includes(token));
    const fixed = /^'([^']+)'$/.exec(token.LABEL ?? '')?.[1];
    const meaning = language.meanings[token.name];
    if (members.length > 0) {
      const items = [...new Map(members.map(tokenTerm).map((item) => [JSON.stringify(item), item])).values()];
      if (items.length === 1) return items[0];
      rules.set(token.name, { kind: 'choice', items });
      return { kind: 'rule', text: token.name };
    }
    if (fixed && !meaning) return { kind: 'literal', text: fixed };
    const pattern = token.PATTERN instanceof RegExp && token.PATTERN !== Lexer.NA ? String(token.PATTERN) : undefined;
    tokens.set(token.name, meaning ?? pattern ?? 'the end of the text');
    return { kind: 'token', text: token.name };
  };

  const sequence = (productions: readonly IProduction[]): Term =>
    productions.length === 1 ? termOf(productions[0]) : { kind: 'sequence', items: productions.map(termOf) };

  const pending = [...language.roots];
  const termOf = (production: IProduction): Term => {
    if (production instanceof Terminal) return tokenTerm(production.terminalType);
    if (production instanceof NonTerminal) {
      if (!pending.includes(production.nonTerminalName)) pending.push(production.nonTerminalName);
      return { kind: 'rule', text: production.nonTerminalName };
    }
    if (production instanceof Alternation) return { kind: 'choice', items: production.definition.map(termOf) };
    const item = sequence((production as Option).definition);
    if (production instanceof Option) return { kind: 'optional', item };
    if (production instanceof Repetition) return { kind: 'optional', item: { kind: 'repeat', item } };
    if (production instanceof RepetitionMandatory) return { kind: 'repeat', item };
    if (production instanceof RepetitionWithSeparator || production instanceof RepetitionMandatoryWithSeparator) {
      const list: Term = { kind: 'repeat', item, separator: tokenTerm(production.separator) };
      return production instanceof RepetitionWithSeparator ? { kind: 'optional', item: list } : list;
    }
    return item;
  };

  const named: [string, Term][] = [];
  for (const name of pending) named.push([name, sequence(recorded[name].definition)]);
  return { rules: new Map([...named, ...rules]), tokens };
}

import {
  Alternation,
  type ILookaheadStrategy,
  type ILookaheadValidationError,
  type IOrAlt,
  type IProduction,
  type IToken,
  LLkLookaheadStrategy,
  NonTerminal,
  Option,
  Repetition,
  RepetitionMandatory,
  RepetitionMandatoryWithSeparator,
  RepetitionWithSeparator,
  type Rule,
  Terminal,
  type TokenType,
} from 'chevrotain';

interface Reader {
  LA(distance: number): IToken;
}

interface Choice {
  readonly prodOccurrence: number;
  readonly rule: Rule;
}

/** For each token type, the ways that it can start. */
type Table = (number[] | undefined)[];

type Composite = IProduction & { definition: IProduction[] };

const OPTIONAL_KINDS = {
  Option,
  Repetition,
  RepetitionMandatory,
  RepetitionWithSeparator,
  RepetitionMandatoryWithSeparator,
};

/**
 * Chooses by the next token alone, from a table made when the choice is first met. Gates settle the rest, in order.
 * Chevrotain's own strategy works out every choice while the parser is built, which slows each start by a tenth.
 */
export class FirstTokenLookahead implements ILookaheadStrategy {
  validate(options: { rules: Rule[]; tokenTypes: TokenType[]; grammarName: string }): ILookaheadValidationError[] {
    return new LLkLookaheadStrategy({ maxLookahead: 1 }).validate(options);
  }

  buildLookaheadForAlternation(choice: Choice): (alternatives?: IOrAlt<unknown>[]) => number | undefined {
    let table: Table | undefined;
    return function (this: Reader, alternatives) {
      table ??= tabulate(findProduction(choice, Alternation).definition.map((one) => firstTokens([one])));
      return table[this.LA(1).tokenTypeIdx]?.find((way) => alternatives?.[way].GATE?.call(this) !== false);
    };
  }

  buildLookaheadForOptional(choice: Choice & { prodType: keyof typeof OPTIONAL_KINDS }): () => boolean {
    let table: Table | undefined;
    return function (this: Reader) {
      table ??= tabulate([firstTokens(findProduction(choice, OPTIONAL_KINDS[choice.prodType]).definition)]);
      return table[this.LA(1).tokenTypeIdx] !== undefined;
    };
  }
}

function findProduction({ rule, prodOccurrence }: Choice, kind: abstract new (...args: never[]) => unknown): Composite {
  const pending = [...rule.definition];
  for (const production of pending) {
    if (production instanceof Terminal || production instanceof NonTerminal) continue;
    const composite = production as Composite & { idx?: number };
    if (production instanceof kind && composite.idx === prodOccurrence) return composite;
    pending.push(...composite.definition);
  }
  throw new Error(`${rule.name} has no such choice`);
}

function tabulate(starts: readonly number[][]): Table {
  const table: Table = [];
  starts.forEach((tokens, index) => {
    for (const token of tokens) {
      while (table.length <= token) table.push(undefined);
      table[token] = [...(table[token] ?? []), index];
    }
  });
  return table;
}

function firstTokens(sequence: readonly IProduction[]): number[] {
  const first = new Set<number>();
  addFirstTokens(sequence, first);
  return [...first];
}

/** Returns whether the sequence can be empty. */
function addFirstTokens(sequence: readonly IProduction[], into: Set<number>): boolean {
  return sequence.every((production) => {
    if (production instanceof Terminal) {
      into.add(production.terminalType.tokenTypeIdx as number);
      for (const member of production.terminalType.categoryMatches ?? []) into.add(member);
      return false;
    }
    const { definition } = production as Composite;
    if (production instanceof Alternation) return definition.map((one) => addFirstTokens([one], into)).includes(true);
    const optional = [Option, Repetition, RepetitionWithSeparator].some((kind) => production instanceof kind);
    return addFirstTokens(definition, into) || optional;
  });
}

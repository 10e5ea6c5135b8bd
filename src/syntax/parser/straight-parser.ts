// At every step Chevrotain prepares to recover from an error, to backtrack and to build a concrete tree.
// This parser does none of those, and without them it reads manifests in three fifths of the time.
import {
  type DSLMethodOpts,
  EmbeddedActionsParser,
  type GrammarAction,
  type IToken,
  type ParserMethod,
  type SubruleMethodOpts,
  type TokenType,
} from 'chevrotain';
import type { Decision } from '../lookahead.js';

interface DefinedRule {
  readonly originalGrammarAction: (argument: unknown) => unknown;
  key: number;
}

type Step = GrammarAction<unknown> | DSLMethodOpts<unknown>;

/** A decision's key is the sum of its rule's, its kind's and its number in the rule. */
const OPTION_KEY = 2 << 8;
const MANY_KEY = 3 << 8;

/**
 * The fields that are declared and the methods that are replaced here are not part of Chevrotain's public interface.
 * Every test of parsing fails if they change.
 */
export abstract class StraightParser extends EmbeddedActionsParser {
  declare protected readonly tokVector: readonly IToken[];
  /** Of the last token read. */
  declare protected currIdx: number;
  declare private currRuleShortName: number;
  declare private readonly fullRuleNameToShort: Readonly<Record<string, number>>;
  declare private readonly lookAheadFuncsCache: Map<number, Decision<boolean>>;

  /** The next token is not the one that the rule must have. */
  protected abstract mismatch(wanted: TokenType): never;

  /** A rule takes one argument at most. */
  // biome-ignore lint/suspicious/noExplicitAny: Chevrotain's own signature
  protected override RULE<F extends (...args: any[]) => any>(
    name: string,
    implementation: F,
  ): ParserMethod<Parameters<F>, ReturnType<F>> {
    return Object.assign(super.RULE(name, implementation), { key: this.fullRuleNameToShort[name] });
  }

  protected subruleInternal(rule: DefinedRule, _occurrence: number, options?: SubruleMethodOpts<unknown[]>): unknown {
    const outer = this.currRuleShortName;
    this.currRuleShortName = rule.key;
    const result = rule.originalGrammarAction(options?.ARGS?.[0]);
    this.currRuleShortName = outer;
    return result;
  }

  protected consumeInternal(wanted: TokenType): IToken {
    const token = this.tokVector[this.currIdx + 1];
    if (token.tokenType !== wanted && !wanted.categoryMatchesMap?.[token.tokenTypeIdx]) this.mismatch(wanted);
    this.currIdx++;
    return token;
  }

  protected optionInternal(step: Step, occurrence: number): unknown {
    const starts = this.lookAheadFuncsCache.get(this.currRuleShortName + OPTION_KEY + occurrence) as Decision<boolean>;
    if (!starts.call(this)) return undefined;
    if (typeof step === 'function') return step();
    return step.GATE?.() === false ? undefined : step.DEF();
  }

  protected manyInternal(occurrence: number, step: Step): void {
    const starts = this.lookAheadFuncsCache.get(this.currRuleShortName + MANY_KEY + occurrence) as Decision<boolean>;
    if (typeof step === 'function') while (starts.call(this)) step();
    else while (starts.call(this) && step.GATE?.() !== false) step.DEF();
  }
}

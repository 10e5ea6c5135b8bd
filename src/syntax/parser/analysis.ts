// Chevrotain learns a grammar by running every rule once, which costs a third of Node's own start-up.
// All that the parser needs from it is its decisions, so `npm run grammar` saves those.
import type { EmbeddedActionsParser } from 'chevrotain';
import { ALL_TOKENS } from '../lexer/tokens.js';
import { alternativeDecision, type Decision, optionDecision, type Starts } from '../lookahead.js';

/** Chevrotain's key for each decision, and its `Starts`: for each way a set of tokens as a hexadecimal mask. */
export type SavedDecisions = readonly (readonly [key: number, starts: string])[];

/** Not part of Chevrotain's public interface. Every test of parsing fails if they change. */
interface Analysed {
  selfAnalysisDone: boolean;
  readonly lookAheadFuncsCache: Map<number, Decision<unknown>>;
}

export function saveAnalysis(parser: EmbeddedActionsParser): SavedDecisions {
  return Array.from((parser as unknown as Analysed).lookAheadFuncsCache, ([key, { starts }]) => [
    key,
    starts().map(maskOf).join(' '),
  ]);
}

export function restoreAnalysis(parser: EmbeddedActionsParser, saved: SavedDecisions): void {
  const analysed = parser as unknown as Analysed;
  for (const [key, text] of saved) {
    const starts = (): Starts => text.split(' ').map(tokensOf);
    analysed.lookAheadFuncsCache.set(key, text.includes(' ') ? alternativeDecision(starts) : optionDecision(starts));
  }
  analysed.selfAnalysisDone = true;
}

// A bit stands for a place in ALL_TOKENS, since Chevrotain numbers the tokens of all languages in one series.
function maskOf(tokens: readonly number[]): string {
  const bits = ALL_TOKENS.map(({ tokenTypeIdx }) => Number(tokens.includes(tokenTypeIdx as number)));
  return BigInt(`0b${bits.reverse().join('')}`).toString(16);
}

function tokensOf(mask: string): number[] {
  const bits = BigInt(`0x${mask}`).toString(2);
  const tokens: number[] = [];
  for (let at = bits.indexOf('1'); at >= 0; at = bits.indexOf('1', at + 1)) {
    tokens.push(ALL_TOKENS[bits.length - 1 - at].tokenTypeIdx as number);
  }
  return tokens;
}

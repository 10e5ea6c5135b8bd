// Readers of the values that options take.
import { InvalidArgumentError } from 'commander';
import type { Shard } from '../compiler/fleet/selection.js';

export type Pairs = [name: string, value: string][];

export function repeated(value: string, earlier: string[] = []): string[] {
  return [...earlier, value];
}

export function pair(text: string, earlier: Pairs = []): Pairs {
  const cut = text.indexOf('=');
  if (cut < 1) throw new InvalidArgumentError('It must look like NAME=VALUE.');
  return [...earlier, [text.slice(0, cut), text.slice(cut + 1)]];
}

export function positiveInteger(text: string): number {
  if (!/^[1-9]\d*$/.test(text)) throw new InvalidArgumentError('It must be a whole number above 0.');
  return Number(text);
}

export function wholeNumber(text: string): number {
  if (!/^\d+$/.test(text)) throw new InvalidArgumentError('It must be a whole number.');
  return Number(text);
}

export function shardOf(text: string): Shard {
  const [index, count] = /^(\d+)\/(\d+)$/.exec(text)?.slice(1).map(Number) ?? [0, 0];
  if (index < 1 || index > count) throw new InvalidArgumentError('It must look like 2/5, counting from 1.');
  return { index, count };
}

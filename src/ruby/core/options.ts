import { type RHash, symbol, toS, type VM } from '../api.js';

/** Stops the compile at a keyword that Ruby may heed and pupc would not. */
export function refuseOtherOptions(
  vm: VM,
  options: RHash | undefined,
  known: readonly string[],
  subject: string,
): void {
  const other = options?.keys().find((key) => !known.some((name) => symbol(name) === key));
  if (other !== undefined) throw vm.unsupported(`option ${toS(vm, other)} for ${subject}`);
}

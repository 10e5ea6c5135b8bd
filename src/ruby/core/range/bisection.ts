import { asDouble, type RValue, type VM } from '../../api.js';

/** The index in `low...high` that `bsearch` finds. A probe answers true or false, or a number that says which way to go. */
export function bisect(vm: VM, low: number, high: number, probe: (at: number) => RValue): number | undefined {
  let found: number | undefined;
  for (let [from, to] = [low, high]; from < to; ) {
    const middle = from + Math.floor((to - from) / 2);
    const answer = probe(middle);
    const isNumber = vm.isA(answer, 'Numeric');
    if (!isNumber && answer !== null && typeof answer !== 'boolean') {
      const message = `wrong argument type ${vm.className(answer)} (must be numeric, true, false or nil)`;
      throw vm.error('TypeError', message);
    }
    if (isNumber && asDouble(vm, answer) === 0) return middle;
    if (answer === true) found = middle;
    if (isNumber ? asDouble(vm, answer) < 0 : answer) to = middle;
    else from = middle + 1;
  }
  return found;
}

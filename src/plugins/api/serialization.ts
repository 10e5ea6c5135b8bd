// Puppet::Pops::Serialization: values to and from the rich-data form.
import { type Definitions, type Methods, RArray, RHash, RSymbol, type RValue, truthy } from '../../ruby/index.js';
import { fromRichData, toRichData } from '../../types/data/index.js';
import { UnresolvedData } from '../../types/data/tags.js';
import { mapLeafValues } from '../../values/nested.js';
import { keyOf } from '../../values/value.js';
import { Handle } from '../bridge/wrappers.js';
import { runtimeOf } from '../runtime.js';
import { bridged } from './values.js';

/** What a catalog's form of a value leaves out, and the converter's defaults do not. */
function survey(root: RValue): { hasSymbols: boolean; hasRepeats: boolean } {
  const found = { hasSymbols: false, hasRepeats: false };
  const seen = new Set<unknown>();
  const visit = (value: RValue): void => {
    if (value instanceof RSymbol) found.hasSymbols ||= value.name !== 'default';
    if (!(value instanceof RArray || value instanceof RHash || value instanceof Handle)) return;
    const identity = value instanceof Handle ? value.target : value;
    if (seen.has(identity)) {
      found.hasRepeats = true;
      return;
    }
    seen.add(identity);
    if (value instanceof RArray) value.items.forEach(visit);
    if (value instanceof RHash) for (const entry of value.entries()) [entry.key, entry.value].forEach(visit);
  };
  visit(root);
  return found;
}

const toData: Methods = {
  convert: [
    1,
    2,
    (vm, _self, [value, options]) => {
      const { bridge } = runtimeOf(vm);
      const isOn = (name: string, standard: boolean): boolean =>
        truthy((options instanceof RHash ? options.option(name) : undefined) ?? standard);
      const refuse = (what: string): never => {
        throw vm.unsupported(`ToDataConverter on ${what}`);
      };
      const { hasSymbols, hasRepeats } = survey(value);
      if (hasSymbols && !isOn('symbol_as_string', false)) refuse('symbols without `symbol_as_string: true`');
      if (hasRepeats && isOn('local_reference', true)) refuse('a repeated value without `local_reference: false`');
      const given = bridge.toPuppet(value);
      const data = toRichData(given);
      if (keyOf(data) !== keyOf(given)) {
        if (!isOn('rich_data', false)) refuse('rich values without `rich_data: true`');
        if (!isOn('type_by_reference', true)) refuse('rich values with `type_by_reference: false`');
      }
      return bridge.toRuby(data);
    },
  ],
};

const fromData: Methods<never> = {
  convert: bridged(1, 1, (_self, [data], vm) =>
    mapLeafValues(fromRichData(data, runtimeOf(vm).types), (leaf) => {
      if (leaf instanceof UnresolvedData) throw vm.unsupported('FromDataConverter on data types and local references');
      return leaf;
    }),
  ),
};

export const SERIALIZATION_CLASSES: Definitions = {
  'Puppet::Pops::Serialization::ToDataConverter': { superclass: 'Object', statics: toData, lacks: { statics: '*' } },
  'Puppet::Pops::Serialization::FromDataConverter': {
    superclass: 'Object',
    statics: fromData,
    lacks: { statics: '*' },
  },
};

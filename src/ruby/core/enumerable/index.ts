import type { Definitions } from '../../api.js';
import { orderingMethods } from './ordering.js';
import { searchingMethods } from './searching.js';
import { slicingMethods } from './slicing.js';
import { transformingMethods } from './transforming.js';

export const enumerableModule: Definitions = {
  Enumerable: { methods: [searchingMethods, transformingMethods, orderingMethods, slicingMethods] },
};

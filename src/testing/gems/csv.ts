// Reading CSV, as providers do with the output of their commands.
import { CsvError, parse } from 'csv-parse/sync';
import { refuseOtherOptions } from '../../ruby/core/options.js';
import {
  asText,
  type Library,
  type Methods,
  RArray,
  type RValue,
  str,
  takeKeywords,
  toS,
  type VM,
} from '../../ruby/index.js';

/** An empty field is nil unless it is quoted, and an empty line has no fields. */
function rowsOf(vm: VM, args: RValue[]): RArray {
  const options = takeKeywords(vm, args);
  refuseOtherOptions(vm, options, ['col_sep'], 'CSV');
  try {
    const rows = parse(asText(vm, args[0]), {
      delimiter: toS(vm, options?.option('col_sep') ?? str(',')),
      relaxColumnCount: true,
      cast: (text, { quoting }) => (text === '' && !quoting ? null : str(text)),
    }) as unknown as RValue[][];
    return new RArray(rows.map((row) => new RArray(row.length === 1 && row[0] === null ? [] : row)));
  } catch (thrown) {
    throw thrown instanceof CsvError ? vm.error('CSV::MalformedCSVError', thrown.message) : thrown;
  }
}

const statics: Methods = {
  parse: [1, 2, (vm, _self, args, block) => (block ? vm.send(rowsOf(vm, args), 'each', [], block) : rowsOf(vm, args))],
  parse_line: [1, 2, (vm, _self, args) => rowsOf(vm, args).items[0] ?? null],
};

export const CSV: Library = {
  definitions: {
    CSV: { superclass: 'Object', statics, lacks: { methods: '*', statics: '*', constants: '*' } },
    'CSV::MalformedCSVError': { superclass: 'RuntimeError' },
  },
};

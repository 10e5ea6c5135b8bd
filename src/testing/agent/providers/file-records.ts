// Puppet::Util::FileParsing: the kinds of line that a file has, and the way between a line and a hash of fields.
import { accessors } from '../../../plugins/api/accessors.js';
import {
  asHash,
  asName,
  type Definitions,
  equal,
  inspect,
  type Methods,
  RArray,
  RHash,
  RObject,
  type RProc,
  type RValue,
  splat,
  str,
  symbol,
  toS,
  truthy,
  type VM,
} from '../../../ruby/index.js';
import { asks, doing, ivar, kept } from '../natives.js';

const RECORD = 'Puppet::Util::FileParsing::FileRecord';
const ABSENT = symbol('absent');
const HOOKS = /^(post_parse|pre_gen|to_line)$/;
const OPTIONS = /^(absent|block_eval|fields|joiner|match|optional|rollup|rts|separator)$/;

const kindsOf = (self: RObject): RHash => kept(self, '@record_types', () => new RHash());
const fieldsOf = (vm: VM, kind: RObject): RValue[] => splat(vm, ivar(kind, '@fields'));
const isText = (kind: RObject): boolean => ivar(kind, '@type') === symbol('text');

function kindNamed(vm: VM, self: RObject, name: RValue): RObject | undefined {
  return kindsOf(self).option(asName(vm, name)) as RObject | undefined;
}

function declare(vm: VM, self: RObject, type: string, [name, given]: RValue[], body: RProc | undefined): RObject {
  const options = asHash(vm, given);
  if (options.option(type === 'text' ? 'match' : 'fields') === undefined)
    throw vm.error(
      'ArgumentError',
      type === 'text' ? 'You must provide a :match regex for text lines' : 'Must include a list of fields',
    );
  if (kindNamed(vm, self, name)) throw vm.error('ArgumentError', `Line type ${toS(vm, name)} is already defined`);
  const kind = new RObject(vm.classNamed(RECORD));
  const standard = {
    type: symbol(type),
    name: symbol(asName(vm, name)),
    absent: str(''),
    joiner: str(' '),
    rollup: true,
    separator: vm.instantiate('Regexp', [str('\\s+')]),
  };
  for (const [option, value] of Object.entries(standard)) kind.setIvar(`@${option}`, value);
  for (const { key, value } of options.entries()) {
    const option = asName(vm, key);
    if (HOOKS.test(option)) vm.send(kind, 'define_singleton_method', [key], value as RProc);
    else if (!OPTIONS.test(option)) throw vm.error('ArgumentError', `unknown keyword: :${option}`);
    else if (option === 'fields' || option === 'optional')
      kind.setIvar(`@${option}`, new RArray(splat(vm, value).map((one) => symbol(asName(vm, one)))));
    else if (truthy(value)) kind.setIvar(`@${option}`, value);
  }
  const role = ivar(kind, '@block_eval') ?? symbol('process');
  if (body && role === symbol('instance')) vm.send(kind, 'instance_eval', [], body);
  else if (body) vm.send(kind, 'define_singleton_method', [role], body);
  kindsOf(self).set(ivar(kind, '@name'), kind);
  return kind;
}

/** Words beyond the last field are joined to it. */
function splitFields(vm: VM, kind: RObject, line: RValue): RHash {
  const [fields, separator] = [fieldsOf(vm, kind), ivar(kind, '@separator')];
  const words = splat(
    vm,
    vm.send(line, 'split', [toS(vm, separator) === ' ' ? vm.instantiate('Regexp', [separator]) : separator]),
  );
  const values = fields.map((_field, at) =>
    at < words.length && !equal(vm, words[at], ivar(kind, '@absent')) ? words[at] : ABSENT,
  );
  if (words.length > fields.length && truthy(ivar(kind, '@rollup')))
    values.push(
      vm.send(new RArray([values.pop() ?? null, ...words.slice(fields.length)]), 'join', [ivar(kind, '@joiner')]),
    );
  return new RHash(fields.map((field, at) => [field, values[at]]));
}

function readAs(vm: VM, kind: RObject, line: RValue): RValue {
  const pattern = ivar(kind, '@match');
  if (isText(kind)) return asks(vm, line, '=~', pattern) ? RHash.of({ line }) : null;
  if (vm.respondsTo(kind, 'process')) return vm.send(kind, 'process', [vm.send(line, 'dup')]) || null;
  if (!pattern) return splitFields(vm, kind, line);
  const match = vm.send(pattern, 'match', [line]);
  const captured = (at: number): RValue => vm.send(match, '[]', [at + 1]);
  return (
    match &&
    new RHash(
      fieldsOf(vm, kind).map((field, at) => [
        field,
        equal(vm, captured(at), ivar(kind, '@absent')) ? ABSENT : captured(at),
      ]),
    )
  );
}

function parseLine(vm: VM, self: RObject, line: RValue): RValue {
  if (kindsOf(self).size === 0) throw vm.error('Puppet::DevError', 'No record types defined; cannot parse lines');
  for (const { key: name, value: kind } of kindsOf(self).entries()) {
    const record = readAs(vm, kind as RObject, line);
    if (record === null) continue;
    if (!(record instanceof RHash))
      throw vm.error('Puppet::DevError', `Process record type ${toS(vm, name)} returned non-hash`);
    record.set(symbol('record_type'), name);
    if (vm.respondsTo(kind, 'post_parse')) vm.send(kind, 'post_parse', [record]);
    return record;
  }
  return null;
}

/** Puppet counts the lines from two. */
function parse(vm: VM, self: RObject, text: RValue): RArray {
  const records = splat(vm, vm.send(self, 'lines', [text])).map((line, at) => {
    const record = vm.send(self, 'parse_line', [line]);
    if (record) return record;
    const error = vm.error('Puppet::ResourceError', `Could not parse line ${inspect(vm, line)}`);
    error.setIvar('@line', at + 2);
    throw error;
  });
  return new RArray(records);
}

function joinFields(vm: VM, kind: RObject, record: RValue): RValue {
  const words = fieldsOf(vm, kind).map((field) => {
    const value = vm.send(record, '[]', [field]);
    if (value !== null && value !== ABSENT && !equal(vm, value, new RArray([ABSENT]))) return str(toS(vm, value));
    if (splat(vm, ivar(kind, '@optional')).includes(field)) return ivar(kind, '@absent');
    throw vm.error('ArgumentError', `Field '${toS(vm, field)}' is required`);
  });
  return vm.send(new RArray(words), 'join', [ivar(kind, '@joiner')]);
}

function toLine(vm: VM, self: RObject, given: RValue): RValue {
  const name = vm.send(given, '[]', [symbol('record_type')]);
  const kind = kindNamed(vm, self, name);
  if (!kind) throw vm.error('ArgumentError', `Invalid record type ${inspect(vm, name)}`);
  const record = vm.respondsTo(kind, 'pre_gen') ? vm.send(given, 'dup') : given;
  if (record !== given) vm.send(kind, 'pre_gen', [record]);
  if (isText(kind)) return vm.send(record, '[]', [symbol('line')]);
  if (vm.respondsTo(kind, 'to_line')) return vm.send(kind, 'to_line', [record]);
  const [line, trailing] = [vm.send(kind, 'join', [record]), ivar(kind, '@rts')];
  return trailing
    ? vm.send(line, 'sub', [trailing === true ? vm.instantiate('Regexp', [str('\\s+$')]) : trailing, str('')])
    : line;
}

export function toFile(vm: VM, self: RObject, records: RValue): string {
  const separator = toS(vm, vm.send(self, 'line_separator'));
  const lines = splat(vm, records).map((record) => toS(vm, vm.send(self, 'to_line', [record])));
  return lines.join(separator) + (asks(vm, self, 'trailing_separator') ? separator : '');
}

export const FILE_PARSING: Methods<RObject> = {
  ...accessors('line_separator trailing_separator'),
  line_separator: [0, 0, (_vm, self) => ivar(self, '@line_separator') ?? str('\n')],
  trailing_separator: [0, 0, (_vm, self) => self.getIvar('@trailing_separator') ?? true],
  text_line: [2, 2, (vm, self, args, body) => declare(vm, self, 'text', args, body)],
  record_line: [2, 2, (vm, self, args, body) => declare(vm, self, 'record', args, body)],
  record_type: [1, 1, (vm, self, [name]) => kindNamed(vm, self, name) ?? null],
  'records?': [0, 0, (_vm, self) => kindsOf(self).size > 0],
  clear_records: doing(0, 0, (_vm, self) => self.setIvar('@record_types', null)),
  fields: [
    1,
    1,
    (vm, self, [name]) => {
      const kind = kindNamed(vm, self, name);
      return kind ? new RArray([...fieldsOf(vm, kind)]) : null;
    },
  ],
  'valid_attr?': [
    2,
    2,
    (vm, self, [name, field]) => {
      const kind = kindNamed(vm, self, name);
      return [symbol('ensure'), ...(kind ? fieldsOf(vm, kind) : [])].includes(symbol(asName(vm, field)));
    },
  ],
  lines: [1, 1, (vm, self, [text]) => vm.send(text, 'split', [vm.send(self, 'line_separator')])],
  parse: [1, 1, (vm, self, [text]) => parse(vm, self, text)],
  parse_line: [1, 1, (vm, self, [line]) => parseLine(vm, self, line)],
  to_line: [1, 1, (vm, self, [record]) => toLine(vm, self, record)],
  to_file: [1, 1, (vm, self, [records]) => str(toFile(vm, self, records))],
};

const recordMethods: Methods<RObject> = {
  ...accessors('absent joiner rts separator rollup name match block_eval fields optional type'),
  'text?': [0, 0, (_vm, self) => isText(self)],
  join: [1, 1, (vm, self, [record]) => joinFields(vm, self, record)],
};

export const FILE_RECORD_CLASSES: Definitions = {
  'Puppet::Util::FileParsing': { methods: FILE_PARSING, lacks: { methods: 'handle_record_line handle_text_line' } },
  [RECORD]: { superclass: 'Object', includes: ['Puppet::Util'], allocate: null, methods: recordMethods },
};

// Object types whose functions and derived attributes are written in Ruby: Puppet::DataTypes.create_type.
import { argumentError } from '../base/errors.js';
import { Source } from '../base/source.js';
import {
  asText,
  type Definitions,
  loadFile,
  type Methods,
  needBlock,
  RClass,
  type RObject,
  type RProc,
  requireFeature,
  toS,
  type VM,
} from '../ruby/index.js';
import { parseExpression } from '../syntax/index.js';
import { literalOf } from '../types/build/from-tree.js';
import { type ObjectInstance, ObjectType, objectFromHash } from '../types/index.js';
import { objectSignatures } from '../types/objects/instance.js';
import type { Type } from '../values/rich.js';
import { Hash, type Value } from '../values/value.js';
import { Handle, handle } from './bridge/wrappers.js';
import { type Runtime, runtimeOf } from './runtime.js';

const LOADER = 'Puppet::Pops::Loader::RubyDataTypeInstantiator';
const INSTANCE = 'Puppet::Pops::Types::PuppetObject::Instance';

interface Draft {
  interface: string | undefined;
  /** The methods of `implementation`, or the class of `implementation_class`. */
  implementation: RProc | RClass | undefined;
}

const newImplementations = (): Map<ObjectType, RClass> => new Map();

const attributesOf = (type: ObjectType): readonly string[] => objectSignatures(type)[1].names;

/** Undefined where Ruby does not implement the instance's type. */
export function instanceToRuby(runtime: Runtime, instance: ObjectInstance): RObject | undefined {
  const implementations = runtime.compileState(newImplementations);
  const klass = instance.type
    .lineage()
    .map((type) => implementations.get(type))
    .findLast(Boolean);
  if (!klass) return undefined;
  const names = attributesOf(instance.type);
  const values = names.map((name) => runtime.bridge.toRuby(instance.get(name) ?? null));
  if (!klass.descendsFrom(runtime.classNamed(INSTANCE))) return runtime.instantiate(klass, values) as RObject;
  const object = new Handle(klass, instance);
  for (const [index, name] of names.entries()) object.setIvar(`@${name}`, values[index]);
  return object;
}

/** Undefined where the object's class implements no type. */
export function instanceToPuppet(runtime: Runtime, object: RObject): ObjectInstance | undefined {
  for (const [type, klass] of runtime.compileState(newImplementations)) {
    if (runtime.classOf(object) !== klass) continue;
    const read = (name: string): [string, Value] => [name, runtime.bridge.toPuppet(runtime.send(object, name))];
    return objectFromHash(type, new Hash(attributesOf(type).map(read)));
  }
  return undefined;
}

function implement(runtime: Runtime, type: ObjectType, given: RProc | RClass): void {
  const klass = given instanceof RClass ? given : runtime.newClass(runtime.classNamed(INSTANCE));
  if (!(given instanceof RClass)) given.callAs(klass, [klass], klass);
  const isInRuby = (name: string): boolean => klass.findMethod(name)?.body.span !== undefined;
  const beyondUs = ['to_s', '_pcore_init_hash', ...(given === klass ? [] : ['initialize'])].find(isInRuby);
  if (beyondUs) throw runtime.unsupported(`data types that define ${beyondUs}`);
  runtime.compileState(newImplementations).set(type, klass);
  const { bridge, caller } = runtime;
  type.implementation = (receiver, name, args, block) => {
    if (!isInRuby(name)) return undefined;
    return runtime.enter(runtime.caller ?? caller, () => {
      const converted = args.map((arg) => bridge.toRuby(arg));
      return bridge.toPuppet(runtime.send(bridge.toRuby(receiver), name, converted, bridge.blockToRuby(block)));
    });
  };
}

function createType(runtime: Runtime, name: string, body: RProc): ObjectType {
  const builder = handle<Draft>(runtime, 'Puppet::DataTypes::TypeBuilderAPI', {
    interface: undefined,
    implementation: undefined,
  });
  body.callAs(builder, [builder]);
  const draft = builder.target;
  if (draft.interface === undefined) {
    throw runtime.error('ArgumentError', `Data Type Load Error for type '${name}': a data type must have an interface`);
  }
  const fields = parseExpression(new Source('', `{ ${draft.interface} }`));
  const { types } = runtime;
  const type = new ObjectType(name, () => literalOf(fields, types));
  if (draft.implementation) implement(runtime, type, draft.implementation);
  return type;
}

/** To be called inside `Runtime.enter`. */
export function loadDataType(runtime: Runtime, name: string, path: string): Type {
  const loader = runtime.classNamed(LOADER);
  const type = runtime.bridge.toPuppet(loadFile(runtime, path, { self: loader, module: loader }));
  if (type instanceof ObjectType && type.label.toLowerCase() === name.toLowerCase()) return type;
  const reason =
    type instanceof ObjectType
      ? `produced mis-matched name, expected '${name}', got ${type.label}`
      : 'did not produce a data type when evaluated';
  throw argumentError(`The code loaded from ${path} ${reason}`);
}

function setOnce<K extends keyof Draft>(vm: VM, draft: Draft, part: K, value: Draft[K]): null {
  if (draft[part] !== undefined) throw vm.error('ArgumentError', `a data type can only have one ${part}`);
  draft[part] = value;
  return null;
}

const builderMethods: Methods<Handle<Draft>> = {
  interface: [1, 1, (vm, { target }, [text]) => setOnce(vm, target, 'interface', asText(vm, text))],
  implementation: [0, 0, (vm, { target }, _args, body) => setOnce(vm, target, 'implementation', needBlock(vm, body))],
  implementation_class: [
    1,
    1,
    (vm, { target }, [klass]) => {
      if (klass instanceof RClass) return setOnce(vm, target, 'implementation', klass);
      throw vm.error('TypeError', 'compared with non class/module');
    },
  ],
  load_file: [1, 1, (vm, _self, [name]) => requireFeature(vm, toS(vm, name))],
};

const creation: Methods = {
  create_type: [
    1,
    1,
    (vm, _self, [name], body) =>
      runtimeOf(vm).bridge.toRuby(createType(runtimeOf(vm), toS(vm, name), needBlock(vm, body))),
  ],
};

export const DATA_TYPE_CLASSES: Definitions = {
  'Puppet::DataTypes': { statics: creation, lacks: { statics: '*' } },
  'Puppet::DataTypes::TypeBuilderAPI': { superclass: 'Object', allocate: null, methods: builderMethods },
  [LOADER]: { superclass: 'Object' },
};

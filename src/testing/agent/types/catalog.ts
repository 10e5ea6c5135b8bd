// A catalog that a spec fills with resources of its own making.
import { accessors } from '../../../plugins/api/accessors.js';
import { keyAttributes, typeNamed } from '../../../plugins/resource-types/type.js';
import { titleAttributes } from '../../../plugins/validation/construction.js';
import {
  type Definitions,
  inspect,
  MANY,
  type Methods,
  RArray,
  type RClass,
  RObject,
  type RValue,
  splat,
  str,
  symbol,
  toS,
  truthy,
  type VM,
} from '../../../ruby/index.js';
import { ResourceReference } from '../../../values/reference.js';
import { asks, doing, refused } from '../natives.js';

const OWN_CATALOG = 'Puppet::Resource::Catalog::OfInstances';
const DUPLICATE = 'Puppet::Resource::Catalog::DuplicateResourceError';

class InstanceCatalog extends RObject {
  readonly resources: RValue[] = [];
  /** By type and title, alias or namevars. */
  private readonly names = new Map<string, RValue>();

  constructor(private readonly vm: VM) {
    super(vm.classNamed(OWN_CATALOG));
  }

  add(resource: RValue): void {
    const { vm } = this;
    const reference = toS(vm, vm.send(resource, 'ref'));
    const title = str(reference.slice(reference.indexOf('[') + 1, -1));
    if (this.names.has(this.keyOf(resource, [title])))
      throw vm.error(DUPLICATE, `Duplicate declaration: ${reference} is already declared; cannot redeclare`);
    this.alias(resource, [title]);
    this.resources.push(resource);
    for (const name of splat(vm, vm.send(resource, '[]', [symbol('alias')]))) this.alias(resource, [name]);
    const key =
      vm.isA(resource, 'Puppet::Type') && asks(vm, resource, 'isomorphic?')
        ? splat(vm, vm.send(resource, 'uniqueness_key'))
        : [];
    if (key.some(truthy)) this.alias(resource, key);
    if (vm.isA(resource, 'Puppet::Type')) vm.send(resource, 'catalog=', [this]);
  }

  alias(resource: RValue, key: readonly RValue[]): void {
    const { vm } = this;
    const other = this.names.get(this.keyOf(resource, key));
    if (other !== undefined && other !== resource) {
      const named = inspect(vm, new RArray([str(this.typeOf(resource)), ...key]));
      throw vm.error(
        'ArgumentError',
        `Cannot alias ${toS(vm, resource)} to ${inspect(vm, new RArray([...key]))}; resource ${named} already declared`,
      );
    }
    this.names.set(this.keyOf(resource, key), resource);
  }

  remove(resource: RValue): void {
    for (const [key, known] of this.names) if (known === resource) this.names.delete(key);
    if (this.resources.includes(resource)) this.resources.splice(this.resources.indexOf(resource), 1);
  }

  /** By the title as it is, and then by the namevars that the title gives. */
  find(type: RValue, title: RValue): RValue {
    const { vm } = this;
    const name = toS(vm, vm.isA(type, 'Class') ? vm.send(type, 'name') : type);
    const reference = title === null ? ResourceReference.parse(name) : new ResourceReference(name, toS(vm, title));
    if (!reference) return null;
    const model = typeNamed(vm, reference.type.toLowerCase());
    const direct = this.names.get([reference.type, reference.title].join('\0'));
    if (direct !== undefined || !model) return direct ?? null;
    const parsed = titleAttributes(vm, model, reference.title);
    const key = keyAttributes(model)
      .sort()
      .map((namevar) => toS(vm, parsed.option(namevar) ?? null));
    return this.names.get([reference.type, ...key].join('\0')) ?? null;
  }

  private typeOf(resource: RValue): string {
    return toS(this.vm, this.vm.send(resource, 'ref')).split('[')[0];
  }

  private keyOf(resource: RValue, parts: readonly RValue[]): string {
    return [this.typeOf(resource), ...parts.map((part) => toS(this.vm, part))].join('\0');
  }
}

const methods: Methods<InstanceCatalog> = {
  add_resource: [
    0,
    MANY,
    (_vm, self, resources) => {
      for (const resource of resources) self.add(resource);
      return new RArray(resources);
    },
  ],
  remove_resource: doing(0, MANY, (_vm, self, resources) => resources.map((resource) => self.remove(resource))),
  create_resource: [
    2,
    2,
    (vm, self, [type, attributes]) => {
      const klass = typeNamed(vm, toS(vm, type).toLowerCase())?.klass;
      if (!klass) throw vm.error('ArgumentError', `Unknown resource type ${toS(vm, type)}`);
      const resource = vm.send(klass, 'new', [attributes]);
      self.add(resource);
      return resource;
    },
  ],
  alias: doing(2, 2, (_vm, self, [resource, key]) => self.alias(resource, key instanceof RArray ? key.items : [key])),
  resource: [1, 2, (_vm, self, [type, title = null]) => self.find(type, title)],
  'resources vertices': [0, 0, (_vm, self) => new RArray([...self.resources])],
  resource_refs: [0, 0, (vm, self) => new RArray(self.resources.map((resource) => vm.send(resource, 'ref')))],
  'host_config?': [0, 0, (_vm, self) => self.getIvar('@host_config') ?? null],
  finalize: doing(0, 0, (vm, self) => self.resources.map((resource) => vm.send(resource, 'finish'))),
  clear: doing(0, 1, (_vm, self) => [...self.resources].map((resource) => self.remove(resource))),
};

const statics: Methods<RClass> = {
  new: [
    0,
    3,
    (vm, _self, [name = null], block) => {
      const catalog = new InstanceCatalog(vm);
      catalog.setIvar('@name', name);
      catalog.setIvar('@host_config', true);
      if (!block) return catalog;
      block.call([catalog]);
      vm.send(catalog, 'finalize');
      return catalog;
    },
  ],
};

export const INSTANCE_CATALOG_CLASSES: Definitions = {
  'Puppet::Resource::Catalog': { statics },
  [OWN_CATALOG]: {
    superclass: 'Puppet::Resource::Catalog',
    // The methods of the superclass are for a catalog that is being compiled.
    setup(vm, klass) {
      const inherited = [...vm.classNamed('Puppet::Resource::Catalog').ownMethodNames()];
      klass.addMethods(
        refused(inherited.filter((name) => !klass.ownMethod(name)).join(' '), 'a catalog that a spec made'),
      );
    },
    methods: [methods, accessors('name host_config version environment')],
  },
  [DUPLICATE]: { superclass: 'Puppet::Error' },
};

// `to_ral`: a catalog as an agent holds it, with an instance of its type for each resource.
import { type CatalogResource, referenceOf } from '../../catalog/catalog.js';
import { SOURCE_CLASS } from '../../plugins/validation/construction.js';
import { METAPARAMETERS } from '../../resources/core-schemas.js';
import { asHash, asName, RHash, type RValue, str, strings, symbol, type VM } from '../../ruby/index.js';

function newInstance(vm: VM, klass: RValue, object: RValue, own: Readonly<Record<string, RValue>>): RValue {
  const source = vm.allocate(vm.classNamed(SOURCE_CLASS));
  for (const name of ['type', 'title', 'file', 'line', 'sensitive_parameters', 'parameters']) {
    source.setIvar(`@${name}`, vm.send(object, name));
  }
  for (const [name, value] of Object.entries(own)) source.setIvar(`@${name}`, value);
  return vm.send(klass, 'new', [source]);
}

/** `object` is the resource as the spec sees it. A class or define becomes a component, which takes any parameter. */
export function instanceFor(vm: VM, resource: CatalogResource, object: RValue, catalog: RValue): RValue {
  const typeNamed = (name: string): RValue => vm.send(vm.constant('Puppet::Type'), 'type', [str(name)]);
  const own = { tags: strings(resource.tags), catalog };
  if (resource.kind === 'compilable_type') {
    const klass = typeNamed(resource.type);
    if (klass === null) throw vm.unsupported(`instances of the built-in type ${resource.type}`);
    return newInstance(vm, klass, object, own);
  }
  const given = [...asHash(vm, vm.send(object, 'parameters')).entries()];
  const metaparameters = given.filter(({ key }) => METAPARAMETERS.has(asName(vm, key)));
  const parameters = new RHash(metaparameters.map(({ key, value }) => [key, value]));
  const title = str(referenceOf(resource));
  parameters.set(symbol('name'), title);
  const component = newInstance(vm, typeNamed('component'), object, { ...own, title, parameters });
  vm.singletonClass(component).defineNative('[]', [1, 1, (_vm, _self, args) => vm.send(object, '[]', args)]);
  return component;
}

export function ralCatalog(vm: VM, name: string, objects: ReadonlyMap<CatalogResource, RValue>): RValue {
  const catalog = vm.instantiate('Puppet::Resource::Catalog', [str(name)]);
  for (const [resource, object] of objects) {
    const instance = instanceFor(vm, resource, object, catalog);
    vm.send(catalog, 'add_resource', [instance]);
    if (resource.kind !== 'compilable_type') vm.send(catalog, 'alias', [instance, str(resource.title)]);
  }
  return catalog;
}

// rspec-puppet's settings that give a module another `hiera.yaml`, or none.
import { resolvePath } from '../../base/paths.js';
import { filesBelow } from '../../environment/environment.js';
import type { Module } from '../../environment/module.js';
import { asHash, type RValue, toS, truthy, type VM } from '../../ruby/index.js';
import { configured } from '../puppet/manifest.js';

function setting(vm: VM, name: string): RValue {
  vm.reads?.note(configured, vm, name);
  return configured(vm, name);
}

function configBelowSpec(vm: VM, directory: string): string | undefined {
  const { files } = vm.host;
  const spec = `${directory}/spec`;
  const folders = (files.list(spec) ?? []).flatMap((name) =>
    name === 'fixtures' ? (files.list(`${spec}/fixtures`) ?? []).map((inner) => `fixtures/${inner}`) : name,
  );
  const paths = folders
    .filter((name) => !/^fixtures\/(modules|work-dir)/.test(name))
    .flatMap((name) => [`${spec}/${name}`, ...filesBelow(files, `${spec}/${name}`, 'hiera.yaml')]);
  return paths.find((path) => path.endsWith('/hiera.yaml'));
}

/** Undefined where the module is to have no data. */
export function hieraConfigOf(vm: VM, { name, directory }: Module): string | undefined {
  if (truthy(setting(vm, 'disable_module_hiera'))) return undefined;
  const named = asHash(vm, setting(vm, 'fixture_hiera_configs')).getText(name);
  if (named !== undefined) return named === null ? undefined : resolvePath(directory, toS(vm, named));
  const own = `${directory}/hiera.yaml`;
  if (!truthy(setting(vm, 'use_fixture_spec_hiera'))) return own;
  return configBelowSpec(vm, directory) ?? (truthy(setting(vm, 'fallback_to_default_hiera')) ? own : undefined);
}

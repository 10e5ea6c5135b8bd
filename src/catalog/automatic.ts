// The relationships that an agent adds by itself: autorequire and its kin.
import { dirname } from '../base/paths.js';
import type { CatalogResource } from './catalog.js';
import { nameOf, type ResourceNames, textsOf, withoutTrailingSlashes } from './graph-names.js';
import { knownType } from './known-modules.js';

export type RelationshipKind = 'require' | 'before' | 'subscribe' | 'notify';

/** What a resource would write as `kind => Type[name]`. A name that is not in the catalog is passed over. */
export interface AutomaticRelationship {
  readonly kind: RelationshipKind;
  readonly type: string;
  readonly name: string;
}

export type AutomaticRule = (resource: CatalogResource) => Iterable<AutomaticRelationship>;

const isNumber = (text: string): boolean => /^\d+$/.test(text);

function requires(type: string, names: readonly string[]): AutomaticRelationship[] {
  return names.map((name) => ({ kind: 'require', type, name }));
}

function* foldersAbove(path: string): Generator<string> {
  for (let below = path; dirname(below) !== below; below = dirname(below)) yield dirname(below);
}

/** The rules of Puppet's own types, of those that ship with the agent, and of the known modules. */
export class BuiltInRelationships {
  private readonly generatedFiles = new Map<string, CatalogResource>();
  private readonly groupsById = new Map<string, string>();

  constructor(
    private readonly resources: readonly CatalogResource[],
    private readonly names: ResourceNames,
    private readonly generated: boolean,
  ) {
    for (const resource of resources) {
      if (this.isGeneratedFile(resource)) this.generatedFiles.set(nameOf(resource), resource);
      if (resource.type !== 'Group') continue;
      const [id] = textsOf(resource.parameters.get('gid'));
      if (id !== undefined && !this.groupsById.has(id)) this.groupsById.set(id, resource.title);
    }
  }

  /** On the agent a concat target is also a `File`, which automatic relationships find. */
  find(type: string, name: string): CatalogResource | undefined {
    return this.names.find(type, name) ?? (type === 'File' ? this.generatedFiles.get(name) : undefined);
  }

  of(resource: CatalogResource): AutomaticRelationship[] {
    const given = (...names: string[]): string[] => names.flatMap((name) => textsOf(resource.parameters.get(name)));
    const known = knownType(resource.type);
    if (known?.requires)
      return requires('File', known.requires === 'path' ? given('path') : given('path').map(dirname));
    if (this.isGeneratedFile(resource)) return this.ofFile(resource);
    switch (resource.type) {
      case 'File':
        return this.ofFile(resource);
      case 'Exec':
        return [
          ...requires('File', [...given('cwd'), ...programsOf(resource)]),
          ...requires('User', firstName(given('user'))),
        ];
      case 'Package':
        return requires('File', [...given('responsefile', 'adminfile'), ...given('source').filter(isPath)]);
      case 'User': {
        const primary = given('gid').flatMap((group) => (isNumber(group) ? (this.groupsById.get(group) ?? []) : group));
        return [...requires('Group', [...primary, ...given('groups')]), ...requires('User', given('roles'))];
      }
      case 'Cron':
      case 'Ssh_authorized_key':
        return requires('User', given('user'));
      case 'Mount':
        return [...requires('Mount', [...foldersAbove(nameOf(resource))]), ...this.filesBelow(nameOf(resource))];
      case 'Selmodule': {
        const [folder = '/usr/share/selinux/targeted'] = given('selmoduledir');
        return requires('File', [given('selmodulepath')[0] ?? `${folder}/${nameOf(resource)}.pp`]);
      }
      case 'Zfs':
        return [
          ...requires('Zpool', nameOf(resource).split('/', 1)),
          ...requires('Zfs', [...foldersAbove(nameOf(resource))]),
        ];
      default:
        return [];
    }
  }

  private isGeneratedFile({ type }: CatalogResource): boolean {
    return this.generated && knownType(type)?.role === 'file';
  }

  private ofFile(file: CatalogResource): AutomaticRelationship[] {
    const { parameters } = file;
    const found: AutomaticRelationship[] = [];
    const add = (type: string, name: string | undefined): void => {
      if (name !== undefined) found.push({ kind: 'require', type, name });
    };
    add('File', this.nearestManagedFolder(nameOf(file)));
    for (const target of textsOf(parameters.get('target'))) add('File', target);
    for (const ensure of textsOf(parameters.get('ensure'))) if (isPath(ensure)) add('File', ensure);
    add('User', firstName(textsOf(parameters.get('owner'))).at(0));
    add('Group', firstName(textsOf(parameters.get('group'))).at(0));
    return found;
  }

  private nearestManagedFolder(path: string): string | undefined {
    for (let below = path, folder = dirname(path); folder !== below; below = folder, folder = dirname(folder))
      if (this.find('File', folder)) return folder;
    return undefined;
  }

  private filesBelow(mountPoint: string): AutomaticRelationship[] {
    const prefix = `${withoutTrailingSlashes(mountPoint)}/`;
    return this.resources
      .filter((resource) => resource.type === 'File' || this.isGeneratedFile(resource))
      .map(nameOf)
      .filter((path) => path.startsWith(prefix))
      .map((name) => ({ kind: 'before', type: 'File', name }));
  }
}

function isPath(text: string): boolean {
  return /^(\/|[A-Za-z]:[\\/])/.test(text);
}

function firstName(namesOrIds: readonly string[]): string[] {
  return namesOrIds.slice(0, 1).filter((text) => !isNumber(text));
}

/** The absolute path that starts any line of the command or of its checks. Only the command's may be quoted. */
function programsOf({ title, parameters }: CatalogResource): string[] {
  const firstWord = (command: unknown): string => {
    const word: unknown = Array.isArray(command) ? command[0] : command;
    return typeof word === 'string' ? word : '';
  };
  const command = firstWord(parameters.get('command') ?? title);
  const checks = ['onlyif', 'unless'].flatMap((name) => [parameters.get(name)].flat().map(firstWord));
  return [
    ...[command, ...checks].flatMap((text) => text.match(/^(\/|[A-Za-z]:[\\/])\S+/gm) ?? []),
    ...Array.from(command.matchAll(/^"([^"]+)"/gm), (match) => match[1]),
  ];
}

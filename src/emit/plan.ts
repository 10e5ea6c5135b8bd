// From a catalog to a tree in memory. Nothing here touches a disk, but to read what a `source` names.
import { PupcError } from '../base/errors.js';
import type { Catalog, CatalogResource } from '../catalog/catalog.js';
import { describeCycles, RelationshipGraph } from '../catalog/graph.js';
import { Redactor } from '../text/secrets.js';
import { Accounts } from './accounts/accounts.js';
import { type Base, UnreadableBase } from './base.js';
import { Declared, secretsIn } from './declared.js';
import { type IniDialect, UNKNOWN_DIALECT } from './editing/ini-dialect.js';
import type { Platform, TypeEmitter } from './emitter.js';
import { describerOf, type Entry, entriesOf } from './entries.js';
import { layerOf } from './layer.js';
import { DEFAULT_PLATFORM } from './platform.js';
import { Skip } from './skip.js';
import { FileServer } from './sources.js';
import { recordOwnership } from './systemd/tmpfiles.js';
import { builtInEmitters } from './types/index.js';
import { type Skipped, TreeWorkspace, type Wanted } from './workspace.js';

export interface PlanOptions {
  /** Without one, every `puppet:` source is skipped. */
  readonly server?: FileServer | undefined;
  readonly platform?: Platform | undefined;
  /** With one, the machine starts with its files, and the entries are a layer to lay over it. */
  readonly base?: Base | undefined;
  /** Asked at most once, and only where the catalog edits an INI file. */
  readonly iniDialect?: (() => IniDialect) | undefined;
  readonly showSecrets?: boolean | undefined;
  /** All that the compile found to be secret. Without it, what the catalog marks is. */
  readonly secrets?: ReadonlySet<string> | undefined;
  /** They win over the built-in ones. */
  readonly emitters?: readonly TypeEmitter[] | undefined;
  /** Asked once about each type that has no emitter. */
  readonly discover?: ((type: string) => TypeEmitter | undefined) | undefined;
}

/** Every resource of the catalog but the containers is in an entry or in one of the lists. */
export interface Plan {
  readonly node: string;
  readonly environment: string;
  readonly platform: Platform;
  /** Only a layer has it: what the finished machine has at a path, through any links. */
  readonly onMachine?: ((path: string) => Entry | undefined) | undefined;
  /** By path, a folder before what it holds. */
  readonly entries: ReadonlyMap<string, Entry>;
  readonly packages: readonly Wanted[];
  readonly services: readonly Wanted[];
  readonly skipped: readonly Skipped[];
  /** Those that leave nothing on an empty machine, such as an absent file or an anchor. */
  readonly withoutEffect: readonly CatalogResource[];
  /** Takes the secrets out of a title or a reason. */
  hide(text: string): string;
}

export function planTree(catalog: Catalog, options: PlanOptions = {}): Plan {
  const { base, showSecrets = false, platform = DEFAULT_PLATFORM, server = new FileServer() } = options;
  const redactor = new Redactor(showSecrets ? [] : (options.secrets ?? secretsIn(catalog.resources)), 'whole');
  const order = orderOf(catalog, redactor);
  const declared = new Map(
    catalog.resources.map((resource) => [resource, new Declared(resource, showSecrets ? undefined : redactor)]),
  );
  const workspace = new TreeWorkspace(declared.values(), platform, server, base?.root);
  const accounts = base && new Accounts(workspace, base.seconds);
  const emitterFor = emitterTable(options, accounts);
  for (const last of [false, true]) {
    for (const resource of order) {
      const emitter = emitterFor(resource.type);
      if ((emitter?.last ?? false) === last) apply(declared.get(resource) as Declared, emitter, workspace);
    }
  }
  if (accounts) accounts.numberOwners();
  else recordOwnership(workspace);
  const { packages, services } = workspace.wanted;
  const describe = describerOf(workspace, redactor);
  const entries = entriesOf(base ? layerOf(workspace) : workspace.tree.root, describe, redactor);
  const onMachine = (path: string): Entry | undefined => {
    const node = workspace.inspect(path, true);
    return node && describe(node, node.path);
  };
  const accounted = new Set([...packages, ...services, ...workspace.skipped].map(({ resource }) => resource));
  for (const { resources } of entries.values()) for (const resource of resources) accounted.add(resource);
  return {
    node: catalog.name,
    environment: catalog.environment,
    platform,
    onMachine: base && onMachine,
    entries,
    packages,
    services,
    skipped: workspace.skipped,
    withoutEffect: order.filter((resource) => !accounted.has(resource)),
    hide: (text) => redactor.hide(text),
  };
}

/** An agent applies nothing of a catalog whose graph it cannot build. */
function orderOf(catalog: Catalog, redactor: Redactor): CatalogResource[] {
  const graph = new RelationshipGraph(catalog);
  const cycles = graph.cycles();
  if (cycles.length === 0) return graph.order();
  const { file, line } = cycles[0].find((resource) => resource.line) ?? {};
  throw new PupcError(redactor.hide(describeCycles(cycles)), { place: { file: file || undefined, line } });
}

function emitterTable(options: PlanOptions, accounts: Accounts | undefined): (type: string) => TypeEmitter | undefined {
  const { emitters = [], discover, iniDialect } = options;
  let dialect: IniDialect | undefined;
  const dialectOf = (): IniDialect => {
    dialect ??= iniDialect?.() ?? UNKNOWN_DIALECT;
    return dialect;
  };
  const table = new Map<string, TypeEmitter | undefined>();
  for (const emitter of [...builtInEmitters(dialectOf, accounts), ...emitters])
    table.set(emitter.type.toLowerCase(), emitter);
  return (type) => {
    const name = type.toLowerCase();
    if (!table.has(name)) table.set(name, discover?.(name));
    return table.get(name);
  };
}

function apply(resource: Declared, emitter: TypeEmitter | undefined, workspace: TreeWorkspace): void {
  workspace.begin(resource);
  const skip = attempt(() => {
    if (!emitter) throw new Skip('unsupported', `pupc has no emitter for the type ${resource.type.toLowerCase()}`);
    resource.assertNamed();
    if (resource.flag('noop')) workspace.note('noop', 'It has noop => true');
    else emitter.emit(resource, workspace);
  });
  if (!skip) return;
  workspace.note(skip.kind, skip.reason);
  attempt(() => {
    const path = emitter?.pathOf?.(resource);
    if (path !== undefined) workspace.withhold(path);
  });
}

function attempt(work: () => void): Skip | undefined {
  try {
    work();
    return undefined;
  } catch (thrown) {
    if (thrown instanceof Skip) return thrown;
    if (thrown instanceof UnreadableBase) throw thrown;
    if (!(thrown instanceof PupcError) || thrown.kind === 'internal' || thrown.kind === 'limit') throw thrown;
    if (thrown.kind === 'sandbox') return new Skip('source', `${thrown.message} (see --allow-read)`);
    return new Skip(thrown.kind === 'unsupported' ? 'unsupported' : 'fails', thrown.message);
  }
}

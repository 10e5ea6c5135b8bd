// One side of a diff, as the main thread holds it.
import { PupcError } from '../../base/errors.js';
import type { Files } from '../../base/files.js';
import { Fleet } from '../../compiler/fleet/fleet.js';
import { openSavedCatalogs } from '../../compiler/fleet/saved-catalogs.js';
import type { Machine } from '../../compiler/machine.js';
import type { NodeOptions, ProjectOptions } from '../../compiler/options.js';
import { Project } from '../../compiler/project.js';
import type { NodeData } from '../../compiler/top-scope.js';
import type { Inventory, InventoryNode } from '../../inventory/index.js';
import { Hash } from '../../values/value.js';
import type { SideInventory } from '../run/inventories.js';
import { type Override, overridden } from './fact-overrides.js';

export interface SavedSide {
  readonly label: string;
  readonly files: Files;
  /** Each node's file. */
  readonly catalogs: ReadonlyMap<string, string>;
}

export type Side = SavedSide | CodeSide;

/** How the chosen nodes differ from what the inventory says of them. */
export interface Adjustments {
  readonly node: NodeOptions;
  readonly facts: readonly Override[];
  readonly parameters: readonly Override[];
}

/** A project whose inventory may have been read for the other side, and whose fleet can start again. */
export class CodeSide extends Project {
  readonly inventory: Inventory | undefined;
  private chosen: ReadonlySet<string> = new Set();
  private current: Fleet | undefined;
  private known: Inventory | undefined;
  private readonly described = new Map<string, NodeData>();

  constructor(
    readonly label: string,
    options: ProjectOptions,
    machine: Machine,
    private readonly read: SideInventory | undefined,
    readonly adjustments: Adjustments,
  ) {
    super(options, machine);
    this.inventory = read?.inventory;
    this.known = this.inventory;
    this.restartFleet();
  }

  override get fleet(): Fleet | undefined {
    return this.current;
  }

  /** From now on these nodes have their adjustments, in their own compiles and in other nodes' queries. */
  choose(certnames: readonly string[]): void {
    const { inventory, adjustments } = this;
    this.chosen = new Set(certnames);
    const { node: _, ...given } = adjustments.node;
    if (inventory && (adjustments.facts.length > 0 || Object.values(given).some((value) => value !== undefined))) {
      const adjusted = (node: InventoryNode): InventoryNode =>
        this.chosen.has(node.certname) ? { ...node, facts: this.describe(node.certname).facts } : node;
      this.known = inventory.withNodes(inventory.nodes.map(adjusted));
    }
    this.restartFleet();
  }

  /** False for a node that only the other side's inventory has. */
  knows(certname: string): boolean {
    const { facts, os } = this.adjustments.node;
    return !this.inventory || !!(facts ?? os ?? this.inventory.has(certname));
  }

  /** Throws where the node's facts or classification cannot be had. */
  describe(certname: string): NodeData {
    const node = this.described.get(certname) ?? this.adjusted(certname);
    this.described.set(certname, node);
    return node;
  }

  /** All that `describe` and `codeFor` draw on for a chosen node, but the options. Undefined where a command has a say. */
  descriptionSources(): unknown[] | undefined {
    const { read, adjustments, options, machine } = this;
    const { files } = machine;
    if (!read || options.encCommand) return undefined;
    const named = [options.enc, adjustments.node.facts].filter((path) => typeof path === 'string');
    try {
      const paths = named.flatMap((path) => files.list(path)?.map((name) => `${path}/${name}`) ?? path);
      return [read.digest, adjustments, paths.map((path) => [path, files.read(path)])];
    } catch (thrown) {
      if (thrown instanceof PupcError) return undefined;
      throw thrown;
    }
  }

  codeFor(certname: string): string | undefined {
    return this.chosen.has(certname) ? this.adjustments.node.code : undefined;
  }

  private restartFleet(): void {
    const { known, options, machine } = this;
    this.current =
      known &&
      new Fleet({
        inventory: known,
        defaults: { environment: this.environment.name, now: machine.now() },
        saved: options.catalogs === undefined ? undefined : openSavedCatalogs(machine.files, options.catalogs),
        compile: (certname) => this.compileMember(certname),
      });
  }

  private adjusted(certname: string): NodeData {
    if (!this.chosen.has(certname)) return this.nodes.describe({ node: certname });
    const { node: given, facts, parameters } = this.adjustments;
    const node = this.nodes.describe({ ...given, node: certname });
    return {
      ...node,
      facts: overridden(node.facts, facts),
      parameters: overridden(node.parameters ?? new Hash(), parameters),
    };
  }
}

// Saves a PuppetDB's facts and catalogs as an inventory.

import { chmodSync, cpSync, existsSync, mkdirSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { bytesFromText } from '../../base/bytes.js';
import { PupcError } from '../../base/errors.js';
import { basename, dirname } from '../../base/paths.js';
import { generateJson } from '../../formats/index.js';
import { isDocument, isSafeCertname } from '../../inventory/index.js';
import { compareStrings } from '../../text/compare.js';
import { Hash, type Value } from '../../values/value.js';
import { DISK } from '../disk.js';
import { cannotWrite } from '../output.js';
import type { PuppetDbClient } from './client.js';

const MARKER = '.pupc-pull';
// A catalog is some ten times the size of a node's facts.
const FACTS_PER_CATALOG = 10;

export interface PullOptions {
  readonly folder: string;
  readonly withCatalogs: boolean;
  /** A query in the AST form that gives certnames. */
  readonly nodes: Value | undefined;
  readonly pageSize: number;
  /** Allows replacing a folder that no pull made. */
  readonly replace: boolean;
  readonly onSaved?: ((pulled: Pulled) => void) | undefined;
}

export interface Pulled {
  readonly nodes: number;
  readonly catalogs: number;
  /** Names that cannot be those of files. */
  readonly skipped: readonly string[];
}

/** The new inventory is made beside the old, and takes its place only when it is complete. */
export async function pullInventory(client: PuppetDbClient, options: PullOptions): Promise<Pulled> {
  const folder = DISK.realPath(options.folder) ?? options.folder;
  const beside = `${dirname(folder)}/.${basename(folder)}`;
  const [draft, old] = [`${beside}.pulling-${process.pid}`, `${beside}.replaced`];
  const discard = (): void => rmSync(draft, { recursive: true, force: true });
  const stop = (signal: NodeJS.Signals): void => {
    discard();
    process.kill(process.pid, signal);
  };
  process.once('SIGINT', stop).once('SIGTERM', stop);
  try {
    // A pull that was killed between its two renames left the old inventory here.
    if (existsSync(old) && !existsSync(folder)) renameSync(old, folder);
    checkReplaceable(folder, options.replace);
    discard();
    mkdirSync(dirname(folder), { recursive: true });
    mkdirSync(draft, { mode: 0o700 });
    const certnames = new Set<string>();
    const pulled = await download(client, options, draft, certnames);
    if (existsSync(folder)) {
      carryOver(folder, draft, certnames);
      rmSync(old, { recursive: true, force: true });
      renameSync(folder, old);
    }
    renameSync(draft, folder);
    rmSync(old, { recursive: true, force: true });
    return pulled;
  } catch (thrown) {
    if (!(thrown instanceof Error && 'syscall' in thrown)) throw thrown;
    throw cannotWrite(folder, thrown);
  } finally {
    process.off('SIGINT', stop).off('SIGTERM', stop);
    if (existsSync(draft)) discard();
  }
}

function checkReplaceable(folder: string, replace: boolean): void {
  if (DISK.kind(folder) === 'file') throw new PupcError(`${folder} is a file, not a folder`, { kind: 'input' });
  const names = DISK.list(folder) ?? [];
  if (replace || names.includes(MARKER) || names.every(isKept)) return;
  const hint = 'Name another folder with --out, or add --replace to delete what it holds.';
  throw new PupcError(`${folder} holds files that no pull wrote`, { kind: 'input', hint });
}

function isKept(name: string): boolean {
  return name === 'enc' || isDocument(name) || (name.startsWith('.') && name !== MARKER);
}

/** What PuppetDB cannot give again. */
function carryOver(folder: string, draft: string, certnames: ReadonlySet<string>): void {
  const isWanted = (path: string): boolean =>
    dirname(path) !== `${folder}/enc` || !path.endsWith('.yaml') || certnames.has(basename(path).slice(0, -5));
  for (const name of (DISK.list(folder) ?? []).filter(isKept))
    cpSync(`${folder}/${name}`, `${draft}/${name}`, { recursive: true, verbatimSymlinks: true, filter: isWanted });
  chmodSync(draft, DISK.mode(folder) ?? 0o700);
}

async function download(
  client: PuppetDbClient,
  { nodes, pageSize, withCatalogs, onSaved }: PullOptions,
  draft: string,
  certnames: Set<string>,
): Promise<Pulled> {
  const pulled = { nodes: 0, catalogs: 0, skipped: [] as string[] };
  const query = nodes && ['in', 'certname', nodes];
  const save = (path: string, data: Hash): void => {
    const json = generateJson(data, { pretty: true, maxNesting: 0 });
    writeFileSync(`${draft}/${path}`, bytesFromText(`${json}\n`), { flag: 'wx' });
    onSaved?.(pulled);
  };
  for await (const [certname, row] of client.rowsByNode('factsets', pageSize, query)) {
    if (!isSafeCertname(certname) || certname.startsWith('.')) {
      pulled.skipped.push(certname);
      continue;
    }
    pulled.nodes = certnames.add(certname).size;
    save(`${certname}.json`, wireFormatOf(certname, row));
  }
  if (pulled.nodes === 0) throw new PupcError(`${client.name} has the facts of no such node`, { kind: 'input' });
  if (withCatalogs) {
    mkdirSync(`${draft}/catalogs`);
    for await (const [certname, row] of client.rowsByNode('catalogs', Math.ceil(pageSize / FACTS_PER_CATALOG), query)) {
      if (!certnames.has(certname)) continue;
      pulled.catalogs++;
      save(`catalogs/${certname}.json`, row);
    }
  }
  writeFileSync(
    `${draft}/${MARKER}`,
    'The next `pupc inventory pull` replaces the facts and catalogs in this folder.\n',
  );
  return pulled;
}

/** Sorted by name, so that one pull can be compared with the last. */
function wireFormatOf(certname: string, row: Hash): Hash {
  const facts = row.get('facts');
  const list = facts instanceof Hash ? facts.get('data') : undefined;
  if (list === undefined || (list !== null && !(Array.isArray(list) && list.every((fact) => fact instanceof Hash))))
    throw new PupcError(`PuppetDB's answer for ${certname} holds no facts`, { kind: 'input' });
  const pairs = (list ?? []).map((fact): [string, Value] => [String(fact.get('name')), fact.get('value') ?? null]);
  const values = new Hash(pairs.sort(([a], [b]) => compareStrings(a, b)));
  return Hash.of({ certname, environment: row.get('environment'), timestamp: row.get('timestamp'), values });
}

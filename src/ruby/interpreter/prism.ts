import { getDecoder } from '@ruby/prism/src/decoding.js';
import type { ParseResult } from '@ruby/prism/src/deserialize.js';
import { parsePrism } from '@ruby/prism/src/parsePrism.js';
import binary from '@ruby/prism/src/prism.wasm';

// Node's types leave WebAssembly to the DOM library.
declare const WebAssembly: {
  Module: { new (bytes: Uint8Array): object; imports(module: object): { name: string }[] };
  Instance: new (module: object, imports: object) => { exports: Exports };
};

interface Exports {
  _initialize(): void;
}

const BAD_DESCRIPTOR = 8;
// 3.3 is the oldest grammar that prism has. Ruby 3.1 finds a misplaced `next` only when it runs.
const OPTIONS = { version: '3.3', partial_script: true };

let module: object | undefined;
let idle: Exports | undefined;

/** The parser does no input or output, so every system call can fail. */
function instantiate(): Exports {
  module ??= new WebAssembly.Module(typeof binary === 'string' ? Buffer.from(binary, 'base64') : binary);
  const calls = WebAssembly.Module.imports(module).map(({ name }) => [
    name,
    () => (name === 'random_get' ? 0 : BAD_DESCRIPTOR),
  ]);
  const { exports } = new WebAssembly.Instance(module, { wasi_snapshot_preview1: Object.fromEntries(calls) });
  exports._initialize();
  // Prism keeps the first decoder that it is asked for, and its own would drop a byte order mark from a string.
  getDecoder('utf-8', { fatal: true, ignoreBOM: true } as { fatal: boolean });
  return exports;
}

/** `scopes` holds the names of the locals around an `eval`, outermost first. */
export function parseBytes(bytes: Buffer, scopes: string[][] = []): ParseResult {
  // An instance that was cut off in mid-parse is not used again.
  const prism = idle ?? instantiate();
  idle = undefined;
  const result = parsePrism(prism, bytes, { ...OPTIONS, scopes: scopes.map((names) => names.map(sizedInBytes)) });
  idle = prism;
  return result;
}

/** Prism takes a name's `length` for its size in bytes. */
function sizedInBytes(name: string): string {
  return { length: Buffer.byteLength(name), toString: () => name } as string;
}

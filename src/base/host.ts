import type { FileStore } from './file-store.js';
import type { Limits } from './limits.js';
import type { Span } from './source.js';

export const LOG_LEVELS = ['debug', 'info', 'notice', 'warning', 'err', 'alert', 'emerg', 'crit'] as const;

export type LogLevel = (typeof LOG_LEVELS)[number];

export interface Command {
  /** The program and its arguments. A shell command line is `['/bin/sh', '-c', line]`. */
  readonly argv: readonly string[];
  readonly input?: string | undefined;
  readonly directory?: string | undefined;
}

export interface CommandResult {
  readonly status: number;
  readonly stdout: string;
  readonly stderr: string;
}

export type DnsRecordType = 'A' | 'AAAA' | 'CNAME' | 'MX' | 'NS' | 'PTR' | 'SOA' | 'SRV' | 'TXT';

export interface DnsQuestion {
  readonly name: string;
  readonly type: DnsRecordType;
  readonly nameservers?: readonly string[] | undefined;
}

/** A record's fields in zone-file order: an MX record is `['10', 'mail.example.com']`. */
export type DnsRecord = readonly string[];

export interface HttpRequest {
  readonly method: string;
  readonly url: string;
  readonly headers: Readonly<Record<string, string>>;
  readonly body?: string | undefined;
}

export interface HttpResponse {
  readonly status: number;
  readonly headers: Readonly<Record<string, string>>;
  readonly body: string;
}

/** Commands and the network. Each method throws a `sandbox` error unless the caller allowed it. */
export interface OutsideWorld {
  run(command: Command): CommandResult;
  /** No records for a name that does not exist. */
  resolve(question: DnsQuestion): readonly DnsRecord[];
  fetch(request: HttpRequest): HttpResponse;
}

/** All that one compile can see of the world. */
export interface Host {
  readonly files: FileStore;
  readonly outside: OutsideWorld;
  readonly limits: Limits;
  /** Ruby's `ENV`: empty unless the caller filled it, and writable. */
  readonly variables: Map<string, string>;
  /** Milliseconds since the epoch. */
  now(): number;
  /** In [0, 1). It cannot be guessed where the result may be used, and is repeatable where it is only compared. */
  random(): number;
  log(level: LogLevel, message: string, span?: Span): void;
  /** Records text that was Sensitive or decrypted, so that reports can hide it wherever it ends up. */
  noteSecret(text: string): void;
  /** Warns, once for a key, that pupc has assumed something that a server would know. */
  noteGuess(key: string, message: string, span?: Span): void;
  /** Told of a file that the code looked for, missed, and then wrote. A server would have had it from an earlier compile. */
  noteInvented?(path: string): void;
}

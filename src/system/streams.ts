// Standard output and error. Node's streams take a tenth of a small run to load, and miss a write that a full disk cut short.
import { fstatSync, writeSync } from 'node:fs';
import { reasonOf } from './disk.js';

const [FIRST_WAIT_MS, LONGEST_WAIT_MS] = [0.05, 20];

class StandardStream {
  private isDevice: boolean | undefined = undefined;

  constructor(private readonly fd: 1 | 2) {}

  get isTTY(): boolean {
    return this.terminal !== undefined;
  }

  get columns(): number | undefined {
    return this.terminal?.columns;
  }

  /** A failure ends the process. */
  write(content: string | Uint8Array): void {
    try {
      const { terminal } = this;
      if (terminal) terminal.write(content);
      else this.writeAll(typeof content === 'string' ? Buffer.from(content) : content);
    } catch (thrown) {
      // A reader that has left, as `head` does, needs no message. The output is still incomplete, so the status says so.
      if (this === STDOUT && (thrown as NodeJS.ErrnoException).code !== 'EPIPE')
        STDERR.write(`error: Cannot write the output: ${reasonOf(thrown)}\n`);
      process.exit(1);
    }
  }

  /** A Windows console needs Node's own stream to show UTF-8. */
  private get terminal(): NodeJS.WriteStream | undefined {
    this.isDevice ??= fstatSync(this.fd).isCharacterDevice();
    const stream = this.isDevice ? (this.fd === 1 ? process.stdout : process.stderr) : undefined;
    return stream?.isTTY ? stream : undefined;
  }

  private writeAll(bytes: Uint8Array): void {
    for (let done = 0, wait = FIRST_WAIT_MS; done < bytes.length; ) {
      try {
        done += writeSync(this.fd, bytes, done);
        wait = FIRST_WAIT_MS;
      } catch (thrown) {
        // Another process, or a worker's start, may have made the pipe non-blocking.
        if ((thrown as NodeJS.ErrnoException).code !== 'EAGAIN') throw thrown;
        Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, wait);
        wait = Math.min(2 * wait, LONGEST_WAIT_MS);
      }
    }
  }
}

export const STDOUT = new StandardStream(1);
export const STDERR = new StandardStream(2);

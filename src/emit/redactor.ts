import { bytesFromText, textFromBytes } from '../base/bytes.js';
import { hideSecrets } from '../base/secrets.js';

/** Hides known secrets. Most files hold none, so it looks before it copies. */
export class Redactor {
  private readonly secrets: readonly { readonly text: string; readonly bytes: Buffer }[];

  constructor(secrets: Iterable<string>) {
    const texts = new Set(Array.from(secrets, (secret) => secret.trim()));
    this.secrets = Array.from(texts, (text) => ({ text, bytes: bytesFromText(text) }));
  }

  hide(text: string): string {
    const found = this.secrets.filter((secret) => text.includes(secret.text));
    return found.length === 0 ? text : hideSecrets(text, new Set(found.map((secret) => secret.text)));
  }

  /** The very same buffer where nothing was hidden. */
  hideInBytes(bytes: Buffer): Buffer {
    if (!this.secrets.some((secret) => bytes.includes(secret.bytes))) return bytes;
    const text = textFromBytes(bytes);
    const hidden = this.hide(text);
    return hidden === text ? bytes : bytesFromText(hidden);
  }
}

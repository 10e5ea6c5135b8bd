// Strings on their way between Puppet and Ruby. See values/identities.ts.
import type { Watcher } from '../../ruby/api.js';
import { guardWide } from '../../ruby/core/string/encodings.js';
import { type RObject, RString, type VM } from '../../ruby/index.js';
import type { Identities } from '../../values/identities.js';
import type { Text } from '../../values/strings.js';
import { StringObject, textIn } from '../../values/value.js';

/** It also watches each string that has crossed without an identity, since a change to that would be lost. */
export class StringBridge implements Watcher {
  private readonly inPuppet = new Map<RString, StringObject>();

  constructor(
    private readonly vm: VM,
    private readonly identities: Identities,
  ) {}

  changing(string: RObject): void {
    this.vm.touch('a change to a value of the manifest');
    if (string instanceof RString && !this.inPuppet.has(string)) this.identities.noteChangeOfText(string.text);
    if (string.watcher === this) string.watcher = undefined;
  }

  askingIfFrozen(string: RObject): void {
    if (!string.frozen) this.changing(string);
  }

  /** `watcher` hears of changes in place of this, and must pass them on. */
  toRuby(text: Text, watcher: Watcher = this): RString {
    if (text instanceof StringObject && text.hasIdentity) return this.twinOf(text);
    const string = this.copyOf(text);
    string.frozen = this.identities.follows(string.text);
    string.watcher = watcher;
    return string;
  }

  /** The 3.x API and a resource's parameters get a copy of a frozen string. */
  unfrozenToRuby(text: Text): RString {
    return this.toRuby(this.identities.fresh(text));
  }

  toPuppet(string: RString, watcher: Watcher = this): Text {
    if (string.klass && string.klass.real !== this.vm.classes.string) {
      throw this.vm.unsupported(`${this.vm.className(string)}, a subclass of String, as a Puppet value`);
    }
    if (this.identities.isRetry) {
      const known = this.inPuppet.get(string);
      if (known) return known;
      if (!string.frozen && this.identities.follows(string.text)) {
        const object = new StringObject(string, true);
        this.inPuppet.set(string, object);
        return object;
      }
    }
    // A container takes over, as it passes changes on. It would otherwise have to be stored before every call.
    if (!string.watcher || string.watcher === this) string.watcher = watcher;
    return textIn(string.encoding, string.text);
  }

  private copyOf(text: Text): RString {
    if (typeof text === 'string') return new RString(text);
    return guardWide(this.vm, new RString(text.text, text.encoding));
  }

  private twinOf(object: StringObject): RString {
    if (object.content instanceof RString) return object.content;
    const string = this.copyOf(object);
    object.content = string;
    this.inPuppet.set(string, object);
    return string;
  }
}

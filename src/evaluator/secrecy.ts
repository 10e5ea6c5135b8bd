// Follows secrets through a compile by their text: what a function, template or operator makes from one is noted too.
import type { PupcError } from '../base/errors.js';
import type { PuppetFunction } from '../calls/context.js';
import type { Queries } from '../inventory/index.js';
import { Derivation, textAround } from '../text/derived-secrets.js';
import { type Range, SecretFinder } from '../text/secret-finder.js';
import { interpolateEncoded } from '../values/printing.js';
import { type Callable, Sensitive } from '../values/rich.js';
import { concatenate, isText, type Text } from '../values/strings.js';
import { Hash, type Value } from '../values/value.js';
import { LanguageFunction } from './closures.js';
import type { Run } from './run.js';
import { type Call, codeOf, type Rendering, textsIn } from './secrecy-inputs.js';

/** They hand values on unchanged, fetch them from elsewhere, count them, or run code that is followed by itself. */
const MAKES_NO_TEXT = new Set(
  `lookup hiera hiera_array hiera_hash getvar getparam file epp include contain require create_resources unwrap call
  then with lest assert_type dig get keys values flatten concat merge pick size length count index type`.split(/\s+/),
);
const TEMPLATES = new Set(['epp', 'template', 'inline_epp', 'inline_template']);
const WORD = /[\p{L}\p{N}]/u;
const PLAIN_KEY = /^[a-z_:. -]*\d{0,3}$/i;
/** Shorter pieces are everywhere, so they are followed and not hidden. */
const SHORTEST_PIECE = 3;
/** What every report is sure to find inside other text. */
const SHORTEST_PART = 4;
const SHORTEST_NUMBER = 4;
const LARGE_COLLECTION = 16;

const isFollowed = (called: PuppetFunction): boolean =>
  MAKES_NO_TEXT.has(called.name) || called instanceof LanguageFunction;

export class Secrecy {
  /** Rises with each step that meets a secret. While it is 0 there is nothing to follow. */
  activity = 0;
  /** What the calls under way took in beside their arguments, the innermost call's last. */
  readonly heard: Value[] = [];
  private readonly texts = new Set<string>();
  private finder: SecretFinder | undefined = undefined;
  private readonly pieces = new Set<string>();
  /** Results of EPP that are Sensitive only for the secrets in them. */
  private readonly composed = new Set<string>();
  private readonly renderings: Rendering[] = [];
  /** The large collections that held no secret, with their size and the number of secrets at the time. */
  private readonly clean = new WeakMap<object, string>();
  private readonly matched = new WeakMap<object, Text>();

  constructor(private readonly run: Run) {}

  /** Whether `derive` has anything to do. A call that is recorded may be reused by a compile that has secrets. */
  get isAttentive(): boolean {
    return this.activity > 0 || this.run.reuse?.isRecording === true;
  }

  /** Takes text that was decrypted, wrapped in Sensitive or unwrapped. */
  note(text: string): void {
    if (this.composed.has(text) || this.isLiteral(text)) this.activity++;
    else this.insist(text);
  }

  /** The same queries, with a note of each secret that an answer brings from another node. */
  watching(queries: Queries): Queries {
    let theirs: SecretFinder | undefined;
    const watched = <Row>(rows: Row[], contentOf: (row: Row) => Value): Row[] => {
      const secrets = rows.length === 0 || theirs ? undefined : queries.sharedSecrets?.();
      if (secrets?.size) theirs = new SecretFinder(secrets);
      for (const text of theirs ? textsIn(rows.map(contentOf)) : [])
        for (const range of theirs?.rangesIn(text) ?? []) this.insist(text.slice(...range));
      return rows;
    };
    return {
      query: (query) => watched(queries.query(query), (row) => row),
      exportedResources: (type, filter) =>
        watched(queries.exportedResources(type, filter), ({ title, parameters }) => [title, ...parameters.values()]),
    };
  }

  hear<T extends Value | undefined>(value: T): T {
    if (value !== undefined) this.heard.push(value);
    return value;
  }

  /** A match is mostly only a test, so its groups are looked at when they are read. */
  noteMatch(groups: object, subject: Text): void {
    if (this.run.reuse?.isRecording) this.run.reuse.noteExamined([subject]);
    if (this.activity > 0) this.matched.set(groups, subject);
  }

  groupOf<T extends Value>(groups: object, group: T): T {
    return this.activity > 0 ? this.derive([this.matched.get(groups) ?? null], group) : group;
  }

  /** EPP's result where it rendered Sensitive values. The text around those is no secret. */
  compose(parts: readonly (Text | Sensitive)[]): Sensitive {
    const rendered = parts.map((part) => (isText(part) ? part : interpolateEncoded(part.value)));
    const result = concatenate(rendered);
    const [text] = textsIn(result);
    const secrets = textsIn(rendered.filter((_, at) => !isText(parts[at])));
    for (const secret of secrets) if (!this.composed.has(secret)) this.insist(secret);
    // A short secret is found again only where it stands as a word.
    const isFindable = (part: Text, at: number): boolean =>
      isText(parts[at]) ||
      String(part) === '' ||
      String(part).trim().length >= SHORTEST_PART ||
      (String(part).trim() !== '' &&
        !WORD.test(
          rendered.slice(0, at).join('').slice(-1) +
            rendered
              .slice(at + 1)
              .join('')
              .charAt(0),
        ));
    if (rendered.every(isFindable)) this.composed.add(text);
    else this.insist(text);
    return new Sensitive(result);
  }

  /** `mark` is the length that `heard` had before the call. */
  afterCall(mark: number, called: PuppetFunction, args: Value[], block: Callable | undefined, result: Value): void {
    const { name } = called;
    if (isText(result) && TEMPLATES.has(name))
      this.noteRendering({ name, args: args.filter(isText), text: String(result) });
    const mayHoldText = result !== null && typeof result !== 'boolean';
    const { reuse } = this.run;
    if (mayHoldText && reuse?.isRecording && !isFollowed(called))
      reuse.noteExamined(block ? args.slice(0, 1).filter(isText) : [...args, ...this.heard.slice(mark)]);
    if (this.activity > 0 && mayHoldText) {
      const [subject] = args;
      const wrapped = name === 'new' && result instanceof Sensitive ? textsIn(result) : [];
      for (const text of wrapped) if (this.composed.has(text)) this.insist(text);
      if (name === 'unwrap' && subject instanceof Sensitive) this.holdsSecret(subject);
      if (wrapped.length === 0 && this.isOpaque(called, args, block))
        this.derive([...args, ...this.heard.slice(mark)], result, { name, args });
    }
    if (this.heard.length > mark) this.heard.length = mark;
  }

  noteRendering(rendering: Rendering): void {
    this.renderings.push(rendering);
    this.run.reuse?.noteRendering(rendering);
  }

  /** Whether what is made from this text would be followed. */
  follows(text: string): boolean {
    return this.pieces.has(text) || this.holdsSecret(text);
  }

  /** An error may quote a part of what a parser or a template was given. */
  afterFailure(
    mark: number,
    called: PuppetFunction,
    args: Value[],
    block: Callable | undefined,
    error: PupcError,
  ): void {
    this.run.reuse?.refuse('an error');
    const inputs = [...args, ...this.heard.splice(mark)];
    if (this.activity === 0 || !this.isOpaque(called, args, block)) return;
    const derivation = this.derivationFrom(textsIn(inputs), false, undefined);
    for (const rest of textAround(error.message, this.rangesIn(error.message)))
      for (const word of derivation.quotedIn(rest)) this.insist(word);
  }

  /** Notes what is secret in a result. */
  derive<T extends Value>(inputs: readonly Value[], result: T, call?: Call): T {
    if (!call) this.run.reuse?.noteExamined(inputs);
    if (this.activity === 0) return result;
    const isOfPieces = this.pieces.size > 0 && this.isOfPieces(inputs[0]);
    if (!isOfPieces && !inputs.some((input) => this.holdsSecret(input))) return result;
    this.activity++;
    const given = new Set(inputs.flatMap((input) => textsIn(input)));
    const made = new Set(textsIn(result, (key) => !PLAIN_KEY.test(key)).filter((text) => !given.has(text)));
    if (made.size === 0) return result;
    const derivation = this.derivationFrom(given, isOfPieces, call);
    const found = [...made].flatMap((text) =>
      textAround(text, this.rangesIn(text)).flatMap((rest) => derivation.secretsIn(rest, rest === text)),
    );
    for (const text of found) {
      if (text.length < (/^\d+$/.test(text) ? SHORTEST_NUMBER : SHORTEST_PIECE)) this.pieces.add(text);
      else this.insist(text);
    }
    return result;
  }

  /** A block or an inline template is followed by itself, but for a string that it is made to go through. */
  private isOpaque(called: PuppetFunction, [subject]: Value[], block: Callable | undefined): boolean {
    if (isFollowed(called)) return false;
    return (!block && called.name !== 'inline_epp') || (isText(subject) && this.holdsSecret(subject));
  }

  private derivationFrom(given: Iterable<string>, isOfPieces: boolean, call: Call | undefined): Derivation {
    const code = call ? codeOf(call, this.run) : [];
    const isTemplate = call && TEMPLATES.has(call.name);
    const [secrets, open]: string[][] = [[], isTemplate ? code : []];
    for (const text of given) {
      const isSecret = this.isSecret(text) || (isOfPieces && this.pieces.has(text));
      const ranges = isSecret ? [[0, text.length] as const] : this.rangesIn(text);
      for (const range of ranges) secrets.push(text.slice(...range));
      for (const around of textAround(text, ranges)) open.push(around);
    }
    return new Derivation(secrets, open, isTemplate ? [] : code);
  }

  private rangesIn(text: string): Range[] {
    return this.finder?.rangesIn(text) ?? [];
  }

  private insist(text: string): void {
    this.activity++;
    this.heard.push(text);
    if (this.texts.has(text)) return;
    this.texts.add(text);
    this.finder ??= new SecretFinder();
    this.finder.add(text);
    this.run.setup.host.noteSecret(text);
  }

  private isSecret(text: string): boolean {
    return text.length >= SHORTEST_PIECE && this.texts.has(text);
  }

  private isOfPieces(value: Value | undefined): boolean {
    const isPiece = (item: Value | undefined): boolean => isText(item) && this.pieces.has(String(item));
    return Array.isArray(value) && value.length > 1 && value.every(isPiece);
  }

  /** A Sensitive value that was passed over as literal text is noted here, since it is about to be taken apart. */
  private holdsSecret(value: Value): boolean {
    if (value instanceof Sensitive) {
      for (const text of textsIn(value, () => false)) if (!this.composed.has(text)) this.insist(text);
      return true;
    }
    if (!Array.isArray(value) && !(value instanceof Hash))
      return textsIn(value).some((text) => this.isSecret(text) || this.rangesIn(text).length > 0);
    const size = Array.isArray(value) ? value.length : value.size;
    const state = size < LARGE_COLLECTION ? undefined : `${size} ${this.texts.size}`;
    if (state && this.clean.get(value) === state) return false;
    const items = Array.isArray(value) ? value : [...value.keys(), ...value.values()];
    const holds = items.filter((item) => this.holdsSecret(item)).length > 0;
    if (state && !holds) this.clean.set(value, state);
    return holds;
  }

  /** What a template gave without putting anything in: it may be wrapped in Sensitive, and stand in other files too. */
  private isLiteral(text: string): boolean {
    const rendering = this.renderings.findLast((one) => one.text === text);
    if (!rendering || this.rangesIn(text).length > 0) return false;
    const source = codeOf(rendering, this.run).join('\n');
    return !rendering.name.startsWith('inline_') && text.split('\n').every((line) => source.includes(line));
  }
}

// The encodings that give each character one byte, and agree with ASCII.
import * as codecs from 'iconv-lite/codecs';
import { oncePer } from '../../../base/once-per.js';

interface Codec {
  decode(bytes: Uint8Array): string;
}

export interface CodePage {
  /** Ruby's name for it, and then its aliases. */
  readonly names: readonly string[];
  /** Absent where Ruby knows the name and has no converter. */
  readonly codec: Codec | undefined;
}

const iso = (part: number, codec: Codec): CodePage => ({ names: [`ISO-8859-${part}`, `ISO8859-${part}`], codec });
const windows = (page: number, codec?: Codec): CodePage => ({ names: [`Windows-${page}`, `CP${page}`], codec });
const ibm = (page: number, codec: Codec): CodePage => ({ names: [`IBM${page}`, `CP${page}`], codec });

const PAGES: readonly CodePage[] = [
  iso(1, codecs.cp28591),
  iso(2, codecs.iso88592),
  iso(3, codecs.iso88593),
  iso(4, codecs.iso88594),
  iso(5, codecs.iso88595),
  iso(6, codecs.iso88596),
  iso(7, codecs.iso88597),
  iso(8, codecs.iso88598),
  iso(9, codecs.cp28599),
  iso(10, codecs.iso885910),
  iso(11, codecs.cp28601),
  iso(13, codecs.iso885913),
  iso(14, codecs.iso885914),
  iso(15, codecs.iso885915),
  iso(16, codecs.iso885916),
  windows(874, codecs.windows874),
  windows(1250, codecs.windows1250),
  windows(1251, codecs.windows1251),
  windows(1252, codecs.windows1252),
  windows(1253, codecs.windows1253),
  windows(1254, codecs.windows1254),
  windows(1255, codecs.windows1255),
  windows(1256, codecs.windows1256),
  windows(1257, codecs.windows1257),
  windows(1258),
  ibm(437, codecs.cp437),
  ibm(737, codecs.cp737),
  ibm(775, codecs.cp775),
  ibm(857, codecs.cp857),
  ibm(860, codecs.cp860),
  ibm(861, codecs.cp861),
  ibm(863, codecs.cp863),
  ibm(865, codecs.cp865),
  ibm(866, codecs.ibm866),
  ibm(869, codecs.cp869),
  { names: ['CP850', 'IBM850'], codec: codecs.cp850 },
  { names: ['IBM852'], codec: codecs.cp852 },
  { names: ['CP852'], codec: codecs.cp852 },
  { names: ['IBM855'], codec: codecs.cp855 },
  { names: ['CP855'], codec: codecs.cp855 },
  { names: ['KOI8-R', 'CP878'], codec: codecs.koi8r },
];

export const CODE_PAGES: ReadonlyMap<string, CodePage> = new Map(PAGES.map((page) => [page.names[0], page]));

/** Each character beyond ASCII with its byte as a raw one (base/bytes.ts), and the other way round. */
export const tablesOf = oncePer(({ names: [name], codec }: CodePage) => {
  const characters = new Map<string, string>();
  for (let byte = 0x80; byte <= 0xff; byte++) {
    const character = codec?.decode(Uint8Array.of(byte)) ?? '\ufffd';
    // The library follows browsers, which fill the gaps of a Windows page with controls. Ruby leaves them open.
    const isGap = character === '\ufffd' || (name.startsWith('Windows') && character < '\xa0');
    if (!isGap) characters.set(String.fromCharCode(0xdc00 + byte), character);
  }
  return { characters, bytes: new Map(Array.from(characters, ([byte, character]) => [character, byte])) };
});

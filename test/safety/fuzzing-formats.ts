// Mutated data, patterns and binary files. Each must give a result or an error of pupc's own, and soon.
import { generateKeyPairSync } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import forge from 'node-forge';
import { Source } from '../../src/base/source.js';
import { generateJson, generateYaml, parseHocon, parseJson, parseYaml } from '../../src/formats/index.js';
import { openEnvelope } from '../../src/hiera/backends/pkcs7.js';
import { archiveMembers } from '../../src/inventory/files/archive.js';
import { compileRegex, gsub, split } from '../../src/text/regex.js';
import { chance, faultOf, faultsAmong, mutated, newVm, runRuby } from './fuzzing.js';

const ODD = ['\0', '\r', '\r\n', '\t', '\n', ' ', '\ufeff', '\udcff', '\u2028', '\u0085', 'é', '😀', '"', "'", '\\'];
const NUMBERS = ['0', '-0', '1e999', '99999999999999999999', '0x', '1_', '.', '-'];
const wordsOf = (text) => [...text.split(/\s/), ...ODD, ...NUMBERS];

const YAML_WORDS =
  wordsOf(`- : ? , [ ] { } | > |+ >- |9 # &a *a <<: --- ... %YAML %TAG ! !! !!binary !!float !!int !!set
!!omap !!str !!map !ruby/symbol !ruby/regexp !ruby/range !ruby/object:Foo ~ .inf 1:2:3 2020-13-45 \\x \\U99999999 :a`);
const JSON_WORDS = wordsOf('[ ] { } , : /* */ // null NaN -Infinity \\u \\ud800 "\\u0000" 1.e 01');
const HOCON_WORDS = wordsOf(`[ ] { } , : = += \${a} \${?a} \${a.b} \${ """ # // include a a.b null`);
const REGEX_WORDS =
  wordsOf(String.raw`( ) [ ] [^ && | * + ? {2} {,} {9,1} {99999} *+ (?: (?> (?= (?<= (?<! (?<n> (?~ (?i)
(?x) (?# (?(1) \1 \k<n> \k<-1> \g<0> \g<n> \p{ \p{Alpha} \P{^L} [[:word:]] \u{110000} \xff \777 \c \M- \K \R \X \G \b \h`);

/** The first argument of the recorded questions of one kind. */
function recorded(file, kind) {
  return readFileSync(`fixtures/text/${file}.tsv`, 'utf8')
    .split('\n')
    .filter((line) => line.startsWith(`["${kind}`))
    .map((line) => JSON.parse(line.split('\t')[0])[1])
    .filter((text) => typeof text === 'string');
}

function textFaults(file, kind, words, use) {
  return (seed, count) => {
    const random = chance(seed);
    const texts = recorded(file, kind);
    const joined = () => random.pick(texts) + random.pick(['', '', '', random.pick(texts)]);
    const generate = () => mutated(joined(), words, random);
    return faultsAmong(count, generate, (text) => faultOf(() => use(text)));
  };
}

const source = (text) => new Source('fuzz', text);

export const yamlFaults = textFaults('yaml-load', 'yaml', YAML_WORDS, (text) =>
  generateYaml(parseYaml(source(text), { permitted: 'all' })),
);
export const jsonFaults = textFaults('json', 'json load', JSON_WORDS, (text) => generateJson(parseJson(source(text))));
export const hoconFaults = textFaults('hocon', 'hocon', HOCON_WORDS, (text) => parseHocon(source(text)));
export const regexFaults = textFaults('regex', 'match', REGEX_WORDS, (pattern) => {
  const regex = compileRegex(pattern, ['', 'i', 'mx'][pattern.length % 3]);
  for (const text of ['', 'aab ab\nÉ😀1', 'a'.repeat(12)]) split(gsub(text, regex, '\\1\\0'), regex, -1);
  regex.inspect();
});

/** Changes, drops or repeats a few bytes. */
function damaged(bytes, { below, pick }) {
  let result = Buffer.from(bytes);
  for (let left = 1 + below(3); left > 0; left--) {
    const at = below(result.length);
    const byte = Buffer.of(pick([0, 0x7f, 0x80, 0xff, 0x2d, 0x37, below(256), result[below(result.length)] ?? 0]));
    const rest = pick([at + 1, at + 1, at + 1, at, at + below(9), below(result.length)]);
    result = Buffer.concat([result.subarray(0, at), byte, result.subarray(rest)]);
  }
  return result;
}

function byteFaults(seed, count, samples, check) {
  const random = chance(seed);
  const generate = () => damaged(random.pick(samples), random).toString('hex');
  return faultsAmong(count, generate, (hex) => check(Buffer.from(hex, 'hex')));
}

const DUMPED = [
  '[nil, true, 1, -300, 2**40, 2**70, 1.5, :a, :a, "é", "\\xff".b]',
  '{"a" => {b: [1, []]}, 2 => "x"}',
  '["s"].tap { |a| a << a[0] << a }',
];

export function marshalFaults(seed, count) {
  const vm = newVm();
  const samples = DUMPED.map((code) => Buffer.from(JSON.parse(runRuby(`Marshal.dump(${code}).bytes`, vm))));
  const load = (bytes) => runRuby(`Marshal.load(["${bytes.toString('hex')}"].pack("H*"))`, vm);
  return byteFaults(seed, count, samples, (bytes) => faultOf(() => load(bytes)));
}

export function envelopeFaults(seed, count) {
  const pem = generateKeyPairSync('rsa', { modulusLength: 512 }).privateKey.export({ type: 'pkcs1', format: 'pem' });
  const { n, e } = forge.pki.privateKeyFromPem(pem);
  const envelope = forge.pkcs7.createEnvelopedData();
  envelope.addRecipient(Object.assign(forge.pki.createCertificate(), { publicKey: forge.pki.setRsaPublicKey(n, e) }));
  envelope.content = forge.util.createBuffer('secret');
  envelope.encrypt();
  const open = (bytes) => {
    try {
      openEnvelope(bytes, pem);
    } catch (error) {
      if (!/PKCS7|^decrypt error/.test(error.message)) throw error;
    }
  };
  const sample = Buffer.from(forge.asn1.toDer(envelope.toAsn1()).toHex(), 'hex');
  return byteFaults(seed, count, [sample], (bytes) => faultOf(() => open(bytes)));
}

function tarMember(type, content) {
  const blocks = Buffer.alloc(1024);
  blocks.write('facts/a.json');
  blocks.write(content.length.toString(8).padStart(11, '0'), 124);
  blocks.write(type, 156);
  blocks.write('ustar', 257);
  blocks.write(content, 512);
  return blocks;
}

export function archiveFaults(seed, count) {
  const tar = Buffer.concat([tarMember('x', '12 path=a/b\n'), tarMember('L', 'long'), tarMember('0', '{}')]);
  const read = (bytes) => [...archiveMembers('fuzz.tgz', bytes)];
  return byteFaults(seed, count, [tar, gzipSync(tar)], (bytes) => faultOf(() => read(bytes)));
}

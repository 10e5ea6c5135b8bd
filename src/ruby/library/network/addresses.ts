// IP addresses as Ruby reads and writes them, which differs from the RFCs in small ways.

export function formatIPv4(bits: bigint): string {
  return [24n, 16n, 8n, 0n].map((shift) => (bits >> shift) & 0xffn).join('.');
}

function groupsOf(bits: bigint): string[] {
  return bits.toString(16).padStart(32, '0').match(/..../g) as string[];
}

export function fullIPv6(bits: bigint): string {
  return groupsOf(bits).join(':');
}

/** With `::` for the first of the longest runs of two or more zero groups. */
function compressedIPv6(bits: bigint): string {
  const groups = groupsOf(bits).map((group) => group.replace(/^0{1,3}/, ''));
  let [start, length] = [0, 0];
  for (let at = 0, run = 0; at < 8; at++) {
    run = groups[at] === '0' ? run + 1 : 0;
    if (run > length) [start, length] = [at + 1 - run, run];
  }
  return length < 2
    ? groups.join(':')
    : `${groups.slice(0, start).join(':')}::${groups.slice(start + length).join(':')}`;
}

/** As `IPAddr#to_s`, which ends a mapped or compatible address with dots. */
export function shortIPv6(bits: bigint, zone = ''): string {
  const text = compressedIPv6(bits) + zone;
  const embedded = /^(::(?:ffff:)?)\w+:\w+$/.exec(text);
  return embedded ? embedded[1] + formatIPv4(bits) : text;
}

export function parseIPv4(text: string): bigint | undefined {
  const octets = text.split('.');
  const isValid =
    octets.length === 4 && octets.every((octet) => /^(0|[1-9]\d{0,2})$/.test(octet) && Number(octet) < 256);
  return isValid ? octets.reduce((bits, octet) => (bits << 8n) | BigInt(octet), 0n) : undefined;
}

export function parseIPv6(text: string, readTail = parseIPv4): bigint | undefined {
  const cut = text.lastIndexOf(':') + 1;
  const hasTail = cut > 0 && text.includes('.', cut);
  const halves = (hasTail ? `${text.slice(0, cut)}0:0` : text)
    .split('::')
    .map((half) => (half === '' ? [] : half.split(':')));
  const groups = halves.flat();
  const fits =
    halves.length === 1
      ? groups.length === 8
      : halves.length === 2 && groups.length < 8 && (!hasTail || text.split(':').length < 8);
  if (!fits || !groups.every((group) => /^[\da-f]{1,4}$/i.test(group))) return undefined;
  const tail = hasTail ? readTail(text.slice(cut)) : 0n;
  const all = [...halves[0], ...Array(8 - groups.length).fill('0'), ...(halves[1] ?? [])];
  return tail === undefined ? undefined : BigInt(`0x${all.map((group) => group.padStart(4, '0')).join('')}`) | tail;
}

/** The labels of a reverse DNS name, for an address that is written in full. */
export function reversedDigits(full: string): string {
  return (full.includes(':') ? [...full.replaceAll(':', '')] : full.split('.')).reverse().join('.');
}

/** In network order, for an address that is written in full. */
export function addressBytes(full: string): Buffer {
  return full.includes(':') ? Buffer.from(full.replaceAll(':', ''), 'hex') : Buffer.from(full.split('.').map(Number));
}

// IP addresses as Ruby reads and writes them, which differs from the RFCs in small ways.
import { Address4, Address6 } from 'ip-address';

/** The last 32 bits. */
export function formatIPv4(bits: bigint): string {
  return Address4.fromBigInt(BigInt.asUintN(32, bits)).correctForm();
}

export function fullIPv6(bits: bigint): string {
  return Address6.fromBigInt(bits).canonicalForm();
}

/** As `IPAddr#to_s`, which ends a mapped or compatible address with dots. */
export function shortIPv6(bits: bigint, zone = ''): string {
  const text = Address6.fromBigInt(bits).correctForm() + zone;
  const embedded = /^(::(?:ffff:)?)\w+:\w+$/.exec(text);
  return embedded ? embedded[1] + formatIPv4(bits) : text;
}

/** An address alone, without a prefix length or leading zeros. */
export function parseIPv4(text: string): bigint | undefined {
  const isBare = /^[\d.]+$/.test(text) && !/(?:^|\.)0\d/.test(text);
  return isBare && Address4.isValid(text) ? new Address4(text).bigInt() : undefined;
}

/** An address alone, without a prefix length or a zone. */
export function parseIPv6(text: string): bigint | undefined {
  return /^[\da-f:.]+$/i.test(text) && Address6.isValid(text) ? new Address6(text).bigInt() : undefined;
}

/** As Ruby's `IPAddr` reads it. Before a dotted ending, its `::` must stand for two groups or stand inside. */
export function parseRubyIPv6(text: string, readTail = parseIPv4): bigint | undefined {
  const cut = text.lastIndexOf(':') + 1;
  if (cut === 0 || !text.includes('.', cut)) return parseIPv6(text);
  const head = text.split(':').length < 8 ? parseIPv6(`${text.slice(0, cut)}0:0`) : undefined;
  if (head === undefined) return undefined;
  const tail = readTail(text.slice(cut));
  return tail === undefined ? undefined : head | tail;
}

/** The labels of a reverse DNS name, for an address that is written in full. */
export function reversedDigits(full: string): string {
  return (full.includes(':') ? [...full.replaceAll(':', '')] : full.split('.')).reverse().join('.');
}

/** In network order, for an address that is written in full. */
export function addressBytes(full: string): Buffer {
  return full.includes(':') ? Buffer.from(full.replaceAll(':', ''), 'hex') : Buffer.from(full.split('.').map(Number));
}

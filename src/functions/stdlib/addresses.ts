import { PupcError } from '../../base/errors.js';
import { type Builtin, builtin, overload } from '../../calls/declare.js';
import { parseIPv4, parseRubyIPv6, shortIPv6 } from '../../text/ip-addresses.js';
import { uniqueValues } from '../../values/equality.js';
import { rubyClassName, rubyToS } from '../../values/printing.js';
import { flatten, type Value } from '../../values/value.js';
import { classic } from './classic.js';

interface Network {
  readonly bits: 32 | 128;
  readonly first: bigint;
  readonly last: bigint;
  readonly zone: string;
}

function parseAddress(text: string): Pick<Network, 'bits' | 'first'> | undefined {
  const first = parseIPv4(text) ?? parseRubyIPv6(text);
  return first === undefined ? undefined : { bits: text.includes(':') ? 128 : 32, first };
}

/** What Ruby's `IPAddr.new` takes: an address, perhaps in brackets, with a prefix length or a netmask. */
function parseNetwork(text: Value): Network | undefined {
  const parts =
    typeof text === 'string' ? /^(?:\[([^/%]*:[^/%]*)(%\w+)?\]|([^/%]+)(%\w+)?)(?:\/([^/%]+))?$/.exec(text) : null;
  const address = parts && parseAddress(parts[1] ?? parts[3]);
  if (!address) return undefined;
  const { bits } = address;
  const mask = parts[5] ?? String(bits);
  const all = (1n << BigInt(bits)) - 1n;
  const netmask = parseAddress(mask);
  let hostBits: bigint;
  if (/^(?:0|[1-9]\d*)$/.test(mask) && Number(mask) <= bits) hostBits = all >> BigInt(mask);
  else if (netmask?.bits === bits) hostBits = all ^ netmask.first;
  else return undefined;
  if ((hostBits & (hostBits + 1n)) !== 0n) return undefined;
  return { bits, first: address.first & ~hostBits, last: address.first | hostBits, zone: parts[2] ?? parts[4] ?? '' };
}

function requireNetwork(text: Value): Network {
  const network = parseNetwork(text);
  if (network) return network;
  throw new PupcError(`invalid address: ${rubyToS(text)}`, { rubyClass: 'IPAddr::InvalidAddressError' });
}

export const ADDRESS_FUNCTIONS: Builtin[] = [
  classic(
    'enclose_ipv6',
    'Puts brackets around each IPv6 address in a list.',
    [1, 1, 'Wrong number of arguments given # for 1'],
    ([given], complain) => {
      if (typeof given !== 'string' && !Array.isArray(given)) {
        throw complain(`Wrong argument type given ${rubyClassName(given)} expected String or Array`);
      }
      const addresses = flatten([given]).filter((address) => address !== null);
      const enclosed = addresses.map((address) => {
        if (address === '*') return address;
        const network = parseNetwork(address);
        if (!network) throw complain(`Wrong argument given ${rubyToS(address)} is not an ip address.`);
        return network.bits === 128 ? `[${shortIPv6(network.first, network.zone)}]` : address;
      });
      return uniqueValues(enclosed);
    },
  ),
  builtin(
    'stdlib::ip_in_range',
    'Whether an address is in a network, or in one of several.',
    overload<[string, string | Value[]]>('String $ipaddress, Variant[String, Array] $range', ([address, ranges]) => {
      const { bits, first, last } = requireNetwork(address);
      const networks = (typeof ranges === 'string' ? [ranges] : ranges).map(requireNetwork);
      return networks.some((network) => network.bits === bits && network.first <= first && last <= network.last);
    }),
  ),
];

import { parseIPv4, parseRubyIPv6 } from '../../../text/ip-addresses.js';
import { asText, type Library, type Methods, RArray, type RValue, str, toS, type VM } from '../../api.js';
import { errorClasses, numberConstants } from '../../core/declarations.js';

export const SOCKET_NUMBERS = {
  AF_UNSPEC: 0,
  AF_INET: 2,
  AF_INET6: 10,
  PF_UNSPEC: 0,
  PF_INET: 2,
  PF_INET6: 10,
  SOCK_STREAM: 1,
  SOCK_DGRAM: 2,
  SOCK_RAW: 3,
  IPPROTO_TCP: 6,
  IPPROTO_UDP: 17,
};

/** The addresses of a name, IPv4 first. An address stands for itself. */
export function addressesOf(vm: VM, name: string): string[] {
  if (parseIPv4(name) !== undefined || parseRubyIPv6(name) !== undefined) return [name];
  return (['A', 'AAAA'] as const).flatMap((type) =>
    vm.host.outside.resolve({ name, type }).map(([address]) => address),
  );
}

function found(vm: VM, host: RValue, family: RValue = null): string[] {
  const wantsIPv6 = family === SOCKET_NUMBERS.AF_INET6 || toS(vm, family).endsWith('6');
  const addresses = addressesOf(vm, asText(vm, host)).filter(
    (address) => !family || address.includes(':') === wantsIPv6,
  );
  if (addresses.length === 0) throw vm.error('SocketError', 'getaddrinfo: Name or service not known');
  return addresses;
}

const KINDS = [
  [SOCKET_NUMBERS.SOCK_STREAM, SOCKET_NUMBERS.IPPROTO_TCP],
  [SOCKET_NUMBERS.SOCK_DGRAM, SOCKET_NUMBERS.IPPROTO_UDP],
  [SOCKET_NUMBERS.SOCK_RAW, 0],
];

const socketStatics: Methods = {
  getaddrinfo: [
    2,
    4,
    (vm, _self, [host, port, family, type]) => {
      if (port !== null && typeof port !== 'number')
        throw vm.unsupported('Socket.getaddrinfo with the name of a service');
      if (type != null && typeof type !== 'number')
        throw vm.unsupported('Socket.getaddrinfo with the name of a socket type');
      const rows = found(vm, host, family).flatMap((address) => {
        const name = address.includes(':') ? 'AF_INET6' : 'AF_INET';
        return KINDS.filter(([kind]) => !type || kind === type).map(
          (kind) => new RArray([str(name), port ?? 0, str(address), str(address), SOCKET_NUMBERS[name], ...kind]),
        );
      });
      return new RArray(rows);
    },
  ],
};

export const socketLibrary: Library = {
  definitions: {
    BasicSocket: {
      superclass: 'IO',
      allocate: (vm) => {
        throw vm.unsupported('sockets');
      },
    },
    Socket: { superclass: 'BasicSocket', statics: socketStatics, constants: numberConstants(SOCKET_NUMBERS) },
    'Socket::Constants': { constants: numberConstants(SOCKET_NUMBERS) },
    IPSocket: {
      superclass: 'BasicSocket',
      statics: { getaddress: [1, 1, (vm, _self, [host]) => str(found(vm, host)[0])] },
    },
    ...errorClasses({ StandardError: 'SocketError' }),
  },
};

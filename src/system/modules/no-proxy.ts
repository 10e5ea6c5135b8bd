import { BlockList, isIP } from 'node:net';

/** Reads `no_proxy` as curl and Ruby do: a name covers its subdomains, and an address may be a network. */
export function bypassesProxy(url: URL, noProxy: string): boolean {
  const bare = (name: string): string => name.replace(/^\*?\.|\.$|[[\]]/g, '');
  const host = bare(url.hostname);
  const ownPort = url.port || (url.protocol === 'https:' ? '443' : '80');
  return noProxy
    .toLowerCase()
    .split(/[,\s]+/)
    .some((entry) => {
      const [, written = entry, port = ownPort] = /^([^:]+|\[.+\]):(\d+)$/.exec(entry) ?? [];
      const name = bare(written);
      if (name === '' || port !== ownPort) return false;
      return name === '*' || (isIP(host) ? isInNetwork(host, name) : `.${host}`.endsWith(`.${name}`));
    });
}

function isInNetwork(address: string, network: string): boolean {
  const [family, most] = isIP(address) === 6 ? (['ipv6', 128] as const) : (['ipv4', 32] as const);
  const [first, bits = String(most)] = network.split('/');
  if (isIP(first) !== isIP(address) || !/^\d+$/.test(bits) || Number(bits) > most) return false;
  const list = new BlockList();
  list.addSubnet(first, Number(bits), family);
  return list.check(address, family);
}

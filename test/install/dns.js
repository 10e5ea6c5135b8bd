import { createSocket } from 'node:dgram';

/** A name server on loopback that gives one address for every name. */
export async function startDns(address, port = 0) {
  const socket = createSocket('udp4').on('message', (query, from) => {
    const question = query.subarray(12, query.indexOf(0, 12) + 5);
    const header = [query[0], query[1], 0x81, 0x80, 0, 1, 0, 1, 0, 0, 0, 0];
    const answer = [0xc0, 12, 0, 1, 0, 1, 0, 0, 0, 60, 0, 4, ...address.split('.').map(Number)];
    socket.send(Buffer.from([...header, ...question, ...answer]), from.port, from.address);
  });
  await new Promise((resolve) => socket.bind(port, '127.0.0.1', resolve));
  return { server: `127.0.0.1:${socket.address().port}`, close: () => socket.close() };
}

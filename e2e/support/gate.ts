import { once } from 'node:events';
import { connect, createServer } from 'node:net';

/** Stands between a test's server and one of its services. Its `state` is open, shut or stuck. */
export async function gateTo(address) {
  const url = new URL(address);
  const [port, sockets] = [Number(url.port), new Set()];
  const server = createServer((client) => {
    sockets.add(client.on('error', () => undefined));
    if (gate.state === 'shut') client.destroy();
    if (gate.state !== 'open') return;
    const service = connect(port, '127.0.0.1').on('error', () => client.destroy());
    client.on('close', () => service.destroy());
    client.pipe(service).pipe(client);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  url.port = server.address().port;
  const gate = {
    address: url.href,
    state: 'open',
    nextCaller: () => once(server, 'connection'),
    /** It also cuts every connection. */
    set(state) {
      gate.state = state;
      for (const socket of sockets) socket.destroy();
    },
    close() {
      gate.set('shut');
      server.close();
    },
  };
  return gate;
}

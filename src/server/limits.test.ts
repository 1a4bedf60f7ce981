import { expect, it } from 'vitest';
import { addressFinder } from './limits.node.ts';

const from = (remoteAddress, forwarded) => ({
  env: { incoming: { socket: { remoteAddress } } },
  req: { header: () => forwarded },
});

it.each([
  ['127.0.0.1', 'sender'],
  ['::1', 'sender'],
  ['::ffff:127.0.0.1', 'sender'],
  ['172.31.0.9', 'sender'],
  ['::ffff:172.16.0.1', 'sender'],
  ['2001:db8::7', 'sender'],
  ['172.32.0.1', '172.32.0.1'],
  ['2001:db8::8', '2001:db8::8'],
  [undefined, ''],
])('takes a request by way of %s to be from %s', (peer, expected) => {
  expect(addressFinder(['172.16.0.0/12', '2001:db8::7'])(from(peer, 'made up, sender'))).toBe(expected);
});

it('believes only loopback by default', () => {
  expect(addressFinder([])(from('172.31.0.9', 'sender'))).toBe('172.31.0.9');
});

import fc from 'fast-check';
import { expect, test } from 'vitest';
import { isAllowedAddress, LOOPBACK_NETWORKS, parseNetworks } from './networks.js';

const words = (text: string) => text.trim().split(/\s+/);

test.each(words('8.8.8.8 172.32.0.1 100.128.0.1 2606:4700::1111 ::ffff:8.8.8.8 64:ff9b::8.8.8.8 2002:808:808::1'))(
  '%s is public',
  (address) => expect(isAllowedAddress(address, [])).toBe(true),
);

test.each(
  words(`
    0.0.0.0 0.1.2.3 10.0.0.1 100.64.0.1 127.0.0.1 168.63.129.16 169.254.169.254 172.16.0.1 192.0.0.192 192.0.2.1
    192.168.1.1 198.18.0.1 224.0.0.1 240.0.0.1 255.255.255.255
    :: ::1 fe80::1 fe80::1%eth0 fec0::1 fd00::1 ff02::1 100::1 2001::1 2001:db8::1 4000::1
    ::ffff:127.0.0.1 ::ffff:7f00:1 0:0:0:0:0:FFFF:10.0.0.1 ::127.0.0.1 ::8.8.8.8 ::ffff:0:8.8.8.8
    64:ff9b::10.0.0.1 64:ff9b:1::8.8.8.8 2002:7f00:1:: 2130706433 010.0.0.1 example.com
  `),
)('%s is refused', (address) => expect(isAllowedAddress(address, [])).toBe(false));

test('an allowed network opens itself and nothing else', () => {
  const networks = parseNetworks(' 10.1.0.0/16,192.168.1.5 \n fe80::/10, ::ffff:172.16.0.0/112,');
  const allowed = words('10.1.255.255 ::ffff:10.1.0.1 192.168.1.5 fe80::1%eth0 172.16.9.9');
  const refused = words('10.2.0.0 192.168.1.6 fd00::1 172.17.0.1 64:ff9b::10.1.0.1 2002:a01:1:: ::10.1.0.1');
  expect([...allowed, ...refused].filter((address) => isAllowedAddress(address, networks))).toEqual(allowed);
});

test('loopback covers both families, and not the unspecified address', () => {
  const addresses = words('127.9.9.9 ::1 0.0.0.0 ::');
  expect(addresses.filter((address) => isAllowedAddress(address, LOOPBACK_NETWORKS))).toEqual(['127.9.9.9', '::1']);
});

test.each(['none', ' NONE ', ''])('%j allows no network', (text) => expect(parseNetworks(text)).toEqual([]));

test.each([
  ['10.0.0/8', '"10.0.0/8" is not a network'],
  ['localhost', '"localhost" is not a network'],
  ['10.0.0.0/', 'is not a network'],
  ['10.0.0.0/33', 'from 0 to 32'],
  ['fd00::/129', 'from 0 to 128'],
  ['none, 10.0.0.0/8', 'cannot be combined'],
])('the list %j is refused', (text, message) => expect(() => parseNetworks(text)).toThrow(message));

test('an IPv4 address is judged the same inside an IPv6 one', () => {
  fc.assert(
    fc.property(fc.ipV4(), fc.constantFrom('::ffff:', '64:ff9b::'), (address, prefix) => {
      expect(isAllowedAddress(prefix + address, [])).toBe(isAllowedAddress(address, []));
    }),
    { seed: 1, numRuns: 500 },
  );
});

test('any address can be allowed by listing it', () => {
  fc.assert(
    fc.property(fc.oneof(fc.ipV4(), fc.ipV6()), (address) => isAllowedAddress(address, parseNetworks(address))),
    { seed: 1, numRuns: 500 },
  );
});

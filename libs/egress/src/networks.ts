import { isIP } from 'node:net';
import ipaddr from 'ipaddr.js';

type Address = ipaddr.IPv4 | ipaddr.IPv6;

export interface Network {
  readonly address: Address;
  readonly prefixLength: number;
}

export const LOOPBACK_NETWORKS: Network[] = parseNetworks('127.0.0.0/8, ::1');

const GLOBAL_UNICAST = parseNetwork('2000::/3');
const NAT64 = parseNetwork('64:ff9b::/96');
const SIX_TO_FOUR = parseNetwork('2002::/16');
// This is in a public range, but inside Azure it reaches the virtual machine's host.
const AZURE_HOST = parseNetwork('168.63.129.16');

/** Reads networks or bare addresses, separated by commas or spaces, or `none`. */
export function parseNetworks(text: string): Network[] {
  const entries = text.split(/[\s,]+/).filter(Boolean);
  if (!entries.some((entry) => entry.toLowerCase() === 'none')) return entries.map(parseNetwork);
  if (entries.length > 1) throw new Error('"none" cannot be combined with networks; give one or the other');
  return [];
}

/** Whether an IP address is public unicast or lies in one of the networks. Text that is no address is refused. */
export function isAllowedAddress(address: string, networks: readonly Network[]): boolean {
  const reached = parseUnmapped(address);
  if (!reached) return false;
  return isPublic(reached) || networks.some((network) => contains(network, reached));
}

export function isInNetworks(address: string, networks: readonly Network[]): boolean {
  const reached = parseUnmapped(address);
  return reached !== undefined && networks.some((network) => contains(network, reached));
}

/** Whether a name or an address stands for this machine, as far as that is plain without DNS. */
export function isLoopbackHost(hostname: string): boolean {
  return /(?:^|\.)localhost\.?$/.test(hostname) || isInNetworks(hostname, LOOPBACK_NETWORKS);
}

function parseUnmapped(address: string): Address | undefined {
  const parsed = parseAddress(address);
  return parsed && isMapped(parsed) ? ipv4At(parsed, 12) : parsed;
}

function isPublic(address: Address): boolean {
  if (address.kind() === 'ipv4') return address.range() === 'unicast' && !contains(AZURE_HOST, address);
  // NAT64 and 6to4 addresses go to a translator. Its private networks are not the ones that the operator allowed here,
  // so the embedded IPv4 address must be public.
  if (contains(NAT64, address)) return isPublic(ipv4At(address, 12));
  if (contains(SIX_TO_FOUR, address)) return isPublic(ipv4At(address, 2));
  return contains(GLOBAL_UNICAST, address) && address.range() === 'unicast';
}

function parseNetwork(entry: string): Network {
  const [, host = '', prefix] = /^([^/%]+)(?:\/(\d{1,3}))?$/.exec(entry) ?? [];
  const address = parseAddress(host);
  if (!address) {
    throw new Error(`${JSON.stringify(entry)} is not a network; write it like 10.0.0.0/8, 192.168.1.5 or fd00::/8`);
  }
  const bits = address.kind() === 'ipv4' ? 32 : 128;
  const prefixLength = prefix === undefined ? bits : Number(prefix);
  if (prefixLength > bits) throw new Error(`the prefix length of ${JSON.stringify(entry)} must be from 0 to ${bits}`);
  if (isMapped(address) && prefixLength >= 96) return { address: ipv4At(address, 12), prefixLength: prefixLength - 96 };
  return { address, prefixLength };
}

function parseAddress(text: string): Address | undefined {
  const family = isIP(text);
  if (family === 0) return undefined;
  if (family === 4) return ipaddr.IPv4.parse(text);
  // Converted to hex first, because ipaddr.js mistakes the IPv4-compatible ::1.2.3.4 for the IPv4-mapped
  // ::ffff:1.2.3.4.
  const url = `http://[${text.replace(/%.*/, '')}]`;
  return URL.canParse(url) ? ipaddr.IPv6.parse(new URL(url).hostname.slice(1, -1)) : undefined;
}

function contains(network: Network, address: Address): boolean {
  return address.kind() === network.address.kind() && address.match(network.address, network.prefixLength);
}

function isMapped(address: Address): boolean {
  return address.range() === 'ipv4Mapped';
}

function ipv4At(address: Address, offset: number): Address {
  return new ipaddr.IPv4(address.toByteArray().slice(offset, offset + 4));
}

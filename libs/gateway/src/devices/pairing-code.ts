import { randomInt } from 'node:crypto';

/** Crockford's base 32, which has no I, L, O or U. */
const ALPHABET = '0123456789ABCDEFGHJKMNPQRSTVWXYZ';
const GROUP = 5;

function group(): string {
  return Array.from({ length: GROUP }, () => ALPHABET.charAt(randomInt(ALPHABET.length))).join('');
}

/** 50 random bits. */
export function newPairingCode(): string {
  return `${group()}-${group()}`;
}

/** The same for every way in which people type or paste a code. A Japanese keyboard's dash is the letter ー. */
export function plainCode(typed: string): string {
  return typed
    .normalize('NFKC')
    .toUpperCase()
    .replaceAll(/[^\p{L}\p{N}]|ー/gu, '')
    .replaceAll('O', '0')
    .replaceAll(/[IL]/g, '1');
}

import { randomInt } from 'node:crypto';
import { Problem } from '#contracts';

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

/** Undoes the ways in which people mistype or paste a code. A Japanese keyboard's dash is the letter ー. */
export function normalizePairingCode(typed: string): string {
  return typed
    .normalize('NFKC')
    .toUpperCase()
    .replaceAll(/[^\p{L}\p{N}]|ー/gu, '')
    .replaceAll('O', '0')
    .replaceAll(/[IL]/g, '1');
}

const WINDOW_MS = 60_000;
const PER_ADDRESS = 10;
/** Also bounds how many addresses are remembered. */
const IN_TOTAL = 1000;

/** Limits how many wrong pairing codes this process checks in a minute, for each address and in total. */
export class PairingRateLimiter {
  private byAddress = new Map<string, number>();
  private total = 0;
  private since = -Infinity;

  /**
   * Counts an attempt before its code is checked, so that parallel guesses count too. Throws past the limit. Call the
   * returned function if the code was right, to take the attempt off the count.
   */
  count(address: string, now = performance.now()): () => void {
    if (now - this.since >= WINDOW_MS) [this.byAddress, this.total, this.since] = [new Map(), 0, now];
    const { byAddress } = this;
    const made = byAddress.get(address) ?? 0;
    if (made >= PER_ADDRESS || this.total >= IN_TOTAL) {
      const retryAfterSeconds = Math.ceil((this.since + WINDOW_MS - now) / 1000);
      throw new Problem('rate_limited', `too many wrong pairing codes; wait ${retryAfterSeconds} s`, {
        retryAfterSeconds,
      });
    }
    byAddress.set(address, made + 1);
    this.total++;
    return (): void => {
      if (byAddress !== this.byAddress) return;
      byAddress.set(address, (byAddress.get(address) as number) - 1);
      this.total--;
    };
  }
}

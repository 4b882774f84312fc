import { createHash } from 'node:crypto';

/** Made-up words of 4 to 9 letters. The same seed gives the same ones. */
export function madeUpWords(count: number, seed: string): string[] {
  return Array.from({ length: count }, (_, index) => {
    const [length, ...bytes] = createHash('sha1').update(`${seed} ${index}`).digest();
    return String.fromCharCode(...bytes.slice(0, 4 + (length! % 6)).map((byte) => 0x61 + (byte % 26)));
  });
}

export function madeUpText(length: number, seed: string): string {
  return madeUpWords(Math.ceil(length / 7), seed)
    .join(' ')
    .slice(0, length);
}

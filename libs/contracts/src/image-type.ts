/** How a file of each type begins, in hex. */
const SIGNATURES = [
  ['image/png', /^89504e470d0a1a0a/],
  ['image/jpeg', /^ffd8ff/],
  ['image/gif', /^47494638/],
  ['image/webp', /^52494646.{8}57454250/],
] as const;

/** The media type that an image's first bytes show, if it is one that models accept. */
export function detectImageType(bytes: Buffer): string | undefined {
  const start = bytes.toString('hex', 0, 12);
  return SIGNATURES.find(([, signature]) => signature.test(start))?.[0];
}

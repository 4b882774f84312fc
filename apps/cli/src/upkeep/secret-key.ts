import { keptSecretKey, keyFile, type Settings } from '#platform';

/** The key that a start would use, and where it is. Unlike a start, this makes none. */
export function secretKeyOf({ secretKey, dataDir }: Settings): { key: string | undefined; place: string } {
  if (secretKey) return { key: secretKey, place: 'HOOKLINE_SECRET_KEY' };
  return { key: keptSecretKey(dataDir), place: keyFile(dataDir, 'secret') };
}

/** Compares dotted versions number by number, so that 0.4.9 is older than 0.4.14. */
export function isOlderVersion(version: string, than: string): boolean {
  return version.localeCompare(than, 'en', { numeric: true }) < 0;
}

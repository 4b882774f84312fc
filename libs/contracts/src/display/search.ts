const ASCII = /^[\t\n\r -~]*$/;
const INVISIBLE = /\p{Default_Ignorable_Code_Point}/gu;
const ACCENTS = /(?<=[a-z])[\u0300-\u036f]+/g;

/**
 * Normalises width, case, accents and invisible characters. The keys of stored profile memories are hashed in this
 * form, so it must not change.
 */
export function foldText(text: string): string {
  // Through upper case, so that ß meets ss.
  const lower = text.replace(INVISIBLE, '').normalize('NFKD').toLowerCase().toUpperCase().toLowerCase();
  return lower.replace(ACCENTS, '').replaceAll('ς', 'σ').normalize('NFC');
}

/** Folded, and with each run of spaces and line breaks as the one space that a list shows. */
export function toSearchText(text: string): string {
  return (ASCII.test(text) ? text.toLowerCase() : foldText(text)).replace(/\s{2,}|[^\S ]/g, ' ');
}

/** Normalises a query like `toSearchText`. Drops a final "…", which is there if it was copied from a truncated line. */
export function searchTerm(typed: string): string {
  return toSearchText(typed.replace(/(?<=\S\s?)…\s*$/, '')).trim();
}

/** Whether a text holds each of the typed words, whole or in part. */
export function wordsMatcher(typed: string): (text: string) => boolean {
  const words = searchTerm(typed).split(' ');
  return (text) => {
    const found = toSearchText(text);
    return words.every((word) => found.includes(word));
  };
}

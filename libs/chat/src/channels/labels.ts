import { oneLine } from '#contracts';
import { truncateAtWord } from '../quotes.js';

const MAX_DETAILS_LENGTH = 4000;

/** A placeholder for a non-text part of a message, such as `[file: report.pdf]`. Empty details are left out. */
export function placeholder(kind: string, ...details: unknown[]): string {
  const shown = details.filter((detail) => (typeof detail === 'string' ? detail.trim() : typeof detail === 'number'));
  return shown.length === 0
    ? `[${kind}]`
    : `[${kind}: ${truncateAtWord(oneLine(shown.join(', ')), MAX_DETAILS_LENGTH)}]`;
}

/** Joins those that are not empty. */
export function joinLines(...texts: (string | false | undefined)[]): string {
  return texts.filter(Boolean).join('\n');
}

import { oneLine } from '#contracts';
import { shortened } from '../quotes.js';

const MAX_DETAILS_LENGTH = 4000;

/** What stands in a message's text for a part that is not text, as in `[file: report.pdf]`. Absent details are left out. */
export function label(kind: string, ...details: unknown[]): string {
  const shown = details.filter((detail) => (typeof detail === 'string' ? detail.trim() : typeof detail === 'number'));
  return shown.length === 0 ? `[${kind}]` : `[${kind}: ${shortened(oneLine(shown.join(', ')), MAX_DETAILS_LENGTH)}]`;
}

/** Joins those that are not empty. */
export function lines(...texts: (string | false | undefined)[]): string {
  return texts.filter(Boolean).join('\n');
}

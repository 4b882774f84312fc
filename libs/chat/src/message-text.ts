// A message's text is its sender's own words, followed by what it quotes or forwards. All of it is the content, so hooks
// and models see it. Only the sender's own words can be a command.

import { oneLine } from '#contracts';

/** In UTF-16 units, for each quote. A whole Telegram message fits, with its links. */
export const MAX_QUOTE_LENGTH = 8000;
const MAX_NAME_LENGTH = 128;
/** How far a cut goes back to find the start of a word. */
const MAX_WORD_LENGTH = 512;

const LEADS = { reply: '[in reply to]', forward: '[forwarded]' };
const FIRST_QUOTE = /(?:^|\n)\[(?:in reply to|forwarded)\] <quote[ >]/;
const TAG_START = /<(?=\s{0,8}\/?\s{0,8}quote)/gi;

/** Someone else's text, in a tag that nothing inside it can close. It is otherwise exact, so patterns still match it. */
export function quote(kind: keyof typeof LEADS, author: string, text: string): string {
  const name = truncateAtWord(oneLine(author.replace(/["<>]/g, ' ')), MAX_NAME_LENGTH);
  const body = truncateAtWord(text.trim(), MAX_QUOTE_LENGTH).replace(TAG_START, '&lt;');
  return `${LEADS[kind]} <quote${name && ` from="${name}"`}>\n${body || '[not available]'}\n</quote>`;
}

/** What the sender wrote, and what the message quotes or forwards. */
export function splitQuotes(text: string): { own: string; quotes: string } {
  const at = text.search(FIRST_QUOTE);
  return at === -1 ? { own: text, quotes: '' } : { own: text.slice(0, at), quotes: text.slice(at).trimStart() };
}

/** Cuts between words, and never inside a grouped number: redaction would not recognise half of a secret. */
export function truncateAtWord(text: string, maxLength: number): string {
  if (text.length <= maxLength) return text;
  const floor = Math.max(0, maxLength - MAX_WORD_LENGTH);
  let end = maxLength;
  for (const part of [/[!-~\ud800-\udbff]/, /[\d\s()+-]/]) while (end > floor && part.test(text[end - 1]!)) end--;
  return `${text.slice(0, end).toWellFormed()} [… cut]`;
}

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

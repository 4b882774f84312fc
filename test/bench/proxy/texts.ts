import { madeUpText, madeUpWords } from '../words.js';

/** What every contestant's guardrail looks for, and replaces. */
export const PATTERN = String.raw`\b\d{3}-\d{2}-\d{4}\b`;
export const SECRET = '078-05-1120';
/** One text in this many holds the secret. */
export const SECRET_EVERY = 10;
/** Ends every answer, so that one which was cut off shows. */
export const LAST_WORD = ' Goodbye.';
export const MODEL = 'gpt-4o-mini';

const TEXTS = Array.from({ length: 101 }, (_, index) => madeUpText(200, `text ${index}`));
const WORDS = madeUpWords(1009, 'answers').map((word) => ` ${word}`);
const ANSWER_WORDS = 17;

const hasSecret = (number: number) => number % SECRET_EVERY === 0;

/** About 200 characters. No two numbers give the same text. */
export function question(number: number): string {
  return `Ticket ${number}: ${TEXTS[number % TEXTS.length]}${hasSecret(number) ? ` My number is ${SECRET}.` : ''}`;
}

/** Twenty tokens, or two more where the secret is split over two. No two numbers give the same text. */
export function answerTokens(number: number): string[] {
  const words = Array.from({ length: ANSWER_WORDS }, (_, index) => WORDS[(number + index) % WORDS.length]!);
  const secret = hasSecret(number) ? [` ${SECRET.slice(0, 5)}`, SECRET.slice(5)] : [];
  return ['Answer', ` n${number}:`, ...words, ...secret, LAST_WORD];
}

/** A message as JSON text. Requests are joined from these, which costs less than to write out each history anew. */
export function turn(role: 'user' | 'assistant', content: string): string {
  return JSON.stringify({ role, content });
}

/** Gives what makes the same history with another tag in each turn, so that no turn of it has been seen before. */
export function historyTemplate(turns: number): (tag: number) => string {
  const each = Array.from({ length: turns }, (_, index) =>
    index % 2 ? turn('assistant', `TAG ${answerTokens(index).join('')}`) : turn('user', `TAG ${question(index / 2)}`),
  );
  const pieces = each.join(',').split('TAG');
  return (tag) => pieces.join(`Case ${tag}.`);
}

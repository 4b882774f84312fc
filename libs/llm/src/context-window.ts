// Recognises "input too long" errors by their text, and reads the model's context window from them.

const TOO_LONG = [
  /context[ _-]?(?:length|window|size|limit)|maximum context|n_ctx|max_(?:model|seq)_len/,
  /(?:prompt|input|messages?|request|conversation|history|text)s?(?: length| tokens?)?(?: is| are| was)? too (?:long|large|big)/,
  /(?:prompt|input|messages?|request|total)[ _](?:token[ _])?(?:length|count|tokens?)\b.{0,60}\b(?:exceed|longer|greater|must be less)/,
  /(?:prompt|input|request|body)s? exceeds? (?:the )?(?:model'?s? )?(?:max|limit|token|\d)/,
  /max(?:imum)?(?: allowed)? (?:prompt|input|sequence) (?:length|tokens)|maximum number of tokens allowed/,
  /too many (?:input |prompt )?tokens|token limit|tokens? exceeds? (?:the )?max|request_too_large/,
  /too large to process|range of input length|reduce the length|current length is \d+ while limit/,
  /`?inputs`? (?:tokens \+|must have less than)|string too long.{0,40}maximum length \d{5}/,
  /(?:输入|上下文|prompt|tokens?).{0,16}(?:超长|过长|太长|超过|超出)/,
];
/** Rate and quota errors are worded much like the above. */
const OTHER_LIMIT = /rate.?limit|too many requests|throttl|please wait|quota|per (?:minute|day)/;

/** Each pattern captures the window's size from one family of error messages. */
const STATED_WINDOW = [
  /(?:context|prompt|input|sequence)[ _](?:length|window|size|limit)(?: is| of|:)?(?: only)? \(?(\d+)(?!\d|\)? (?:tokens? )?(?:exceed|is longer|\+))/,
  /(?:>|<=) (\d+)/,
  /(?:allowed|limit)(?: is| of|:)? \(?(\d+)\b(?! \+)/,
  /\[\d, ?(\d+)\]/,
  /(\d+) maximum/,
  /n_ctx\D{1,3}(\d+)/,
];
const OUTPUT_LIMIT = /max_(?:completion_|output_|new_)?tokens|maxoutputtokens/;
/** Some services put the HTTP status in the message, where it must not be read as a limit. */
const STATUSES = new Set([400, 413, 422]);
const MIN_WINDOW = 256;
/** The share of a window that is kept for the answer, if the answer may be that long. */
const ANSWER_SHARE = 0.25;
/** Token counts here are estimates. */
const MARGIN = 0.9;
/** The highest plausible ratio of real tokens to estimated tokens. */
const MAX_DENSITY = 6;

/** What is known of a request that did not fit, in the model's own tokens. */
export interface Overflow {
  window?: number;
  /** The request's size. */
  tokens?: number;
  /** The server counts `maxTokens` against the window too. */
  countsAnswer?: boolean;
}

export function isTooLongError(rawError: string): boolean {
  const text = rawError.toLowerCase();
  return !OTHER_LIMIT.test(text) && TOO_LONG.some((wording) => wording.test(text));
}

export function parseOverflow(rawError: string): Overflow {
  const text = withPlainNumbers(rawError);
  const stated = STATED_WINDOW.map((wording) => Number(wording.exec(text)?.[1])).filter((size) => size >= MIN_WINDOW);
  if (stated.length === 0) return {};
  const window = Math.min(...stated);
  return {
    window,
    tokens: numbersIn(text).find((number) => number > window),
    countsAnswer: OUTPUT_LIMIT.test(text) || /completion|output|requested/.test(text),
  };
}

/** The model's output limit, if this error rejects a `maxTokens` above it. */
export function parseOutputLimit(rawError: string, maxTokens: number): number | undefined {
  const text = withPlainNumbers(rawError);
  if (!OUTPUT_LIMIT.test(text) || !/too (?:large|high)|maximum|at most|less than|range|between|exceed|<=/.test(text))
    return undefined;
  const limit = Math.max(...numbersIn(text).filter((number) => number < maxTokens && !STATUSES.has(number)));
  return limit >= MIN_WINDOW ? limit : undefined;
}

/** The part of a window that is left to the answer. */
export function answerBudget(window: number, maxTokens: number): number {
  return Math.min(maxTokens, Math.floor(window * ANSWER_SHARE));
}

/** How many estimated tokens a request may have. `density` is the ratio of real tokens to estimated ones. */
export function inputBudget(window: number, maxTokens: number, density = 1): number {
  const plausible = density > 1 && density <= MAX_DENSITY ? density : 1;
  return Math.floor(((window - answerBudget(window, maxTokens)) * MARGIN) / plausible);
}

function withPlainNumbers(rawError: string): string {
  return rawError.toLowerCase().replace(/(?<=\d),(?=\d{3}\b)/g, '');
}

/** Not those in names and ids, such as `gpt-4-0613`. */
function numbersIn(text: string): number[] {
  return (text.match(/(?<![\w.-])\d{1,9}(?![\w-])/g) ?? []).map(Number);
}

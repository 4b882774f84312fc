import { createParser } from 'eventsource-parser';
import { asObject, attempt, isObject, type JsonObject, objectsIn, parseUntyped, tryParseJson } from '#contracts';
import { cutStreamError } from './model-error.js';

/** How long a server may take to close its answer after `[DONE]`, before the connection is given up. */
const LINGER_MS = 1000;

/** A failure that the service reported in an answer with the status 200. It has the shape of the SDKs' errors. */
export class ReportedFailure extends Error {
  constructor(
    readonly error: unknown,
    readonly headers = new Headers(),
  ) {
    super('');
  }
}

/**
 * Passes each JSON object of a response to `take`, and throws on one that reports an error. The format is detected from
 * the bytes, since servers stream unasked, fail to stream, or mislabel what they send. Resolves to true if the response
 * is known to be complete: it was one JSON body, or a stream that ended with `[DONE]`.
 */
export async function readPayloads(
  { body, headers }: Response,
  take: (payload: JsonObject) => void,
  maxValues?: number,
): Promise<boolean> {
  if (!body) return false;
  let done = false;
  const give = (payload: unknown): void => {
    const failure = findReportedError(payload);
    if (failure) throw new ReportedFailure(failure, headers);
    if (isObject(payload)) take(payload);
  };
  const onData = (data: string, event?: string): void => {
    if (done || data.trim() === '') return;
    const payload = tryParseJson(data);
    if (event === 'error') throw new ReportedFailure(payload ?? data, headers);
    if (payload !== undefined) give(payload);
    // Events with no blank line between them arrive as one.
    else if (data.includes('\n')) for (const line of data.split('\n')) onData(line);
    else if (data.trim() === '[DONE]') done = true;
    else if (data.trimStart().startsWith('{')) throw new SyntaxError('an event is not JSON');
  };
  const parser = createParser({
    onEvent: ({ data, event }) => onData(data, event),
    onError({ field, value = '', line = '' }) {
      if (field === 'error') onData(value, 'error');
      else if (findReportedError(tryParseJson(line))) onData(line);
    },
  });

  const reader = (body as ReadableStream<Uint8Array>).getReader();
  const decoder = new TextDecoder();
  let whole: string | undefined;
  let isStream = false;
  try {
    while (!done) {
      const { value } = await reader.read();
      const text = decoder.decode(value, { stream: value !== undefined });
      if (whole !== undefined) whole += text;
      else if (!isStream && /^\s*[{[]/.test(text)) whole = text;
      else if ((isStream ||= text.trim() !== '')) parser.feed(text);
      if (!value) break;
    }
    const payload = whole && attempt(() => parseUntyped(whole as string, maxValues));
    if (isStream) parser.feed('\n\n');
    else if (payload) give(payload);
    // OpenRouter sends spaces while it waits for the model, so the status is 200 before anything can go wrong.
    else if (headers.get('content-type')?.includes('json')) throw cutStreamError();
    return done || Boolean(payload);
  } finally {
    release(reader, done ? LINGER_MS : 0);
  }
}

/** The JSON object of an answer that is never streamed. */
export async function readPayload(response: Response, maxValues?: number): Promise<JsonObject> {
  let last: JsonObject | undefined;
  await readPayloads(response, (payload) => (last = payload), maxValues);
  if (!last) throw new SyntaxError('the answer is not a JSON object');
  return last;
}

/** The error for a response with nothing readable. An empty stream is retryable; anything else is not. */
export function unreadableError({ headers }: Response): Error {
  return headers.get('content-type')?.includes('event-stream')
    ? cutStreamError()
    : new SyntaxError('the answer is of another API');
}

/** A connection can be used again only if its answer was read to the end. */
function release(reader: ReadableStreamDefaultReader, lingerMs: number): void {
  const cancel = (): void => void reader.cancel().catch(() => {});
  if (lingerMs === 0) return cancel();
  const timer = setTimeout(cancel, lingerMs).unref();
  const finish = (): void => (clearTimeout(timer), cancel());
  reader.read().then(finish, finish);
}

function findReportedError(payload: unknown): unknown {
  // Gemini wraps its error in a list.
  const fields = Array.isArray(payload) ? asObject(payload[0]) : asObject(payload);
  const error = [fields.error, objectsIn(fields.choices)[0]?.error, asObject(fields.response).error].find(
    isNonEmptyError,
  );
  if (error) return error;
  if (fields.object === 'error' || fields.type === 'error') return fields;
  // MiniMax's form.
  const { status_code: code, status_msg: message } = asObject(fields.base_resp);
  if (code) return { code, message };
  const isBare = !(fields.choices ?? fields.data ?? fields.type ?? fields.output ?? fields.usage);
  return isBare && fields.code && (fields.message ?? fields.msg) ? fields : undefined;
}

/** Some servers put an empty `error` in every answer. */
function isNonEmptyError(error: unknown): boolean {
  return isObject(error) ? Object.values(error).some(Boolean) : typeof error === 'string' && error !== '';
}

export function isDeeperThan(value: unknown, levels: number): boolean {
  if (typeof value !== 'object' || value === null) return false;
  return levels === 0 || Object.values(value).some((inner) => isDeeperThan(inner, levels - 1));
}

import { randomUUID } from 'node:crypto';
import { SCRIPT_LIMITS } from '../protocol.js';

/**
 * Defines the SDK's reply helpers as globals, which a script may shadow, and evaluates to the SDK's `answerFor`. A
 * realm serves one call, so one list of changed events is enough.
 */
const REPLY_HELPERS = `(() => {
  const changed = [];
  const checked = (event, helper) => {
    if (typeof event !== 'object' || event === null) throw new TypeError(helper + ' takes the event first');
    return event;
  };
  const change = (event, reply) => {
    if (reply) event.reply = reply;
    else delete event.reply;
    if (!changed.includes(event)) changed.push(event);
    return { reply };
  };
  Object.assign(globalThis, {
    getReply: (event) => checked(event, 'getReply').reply ?? undefined,
    getReplyContent: (event) => checked(event, 'getReplyContent').reply?.text,
    hasReply: (event) => Boolean(checked(event, 'hasReply').reply),
    setReply(event, text, source = 'plugin', metadata) {
      checked(event, 'setReply');
      if (typeof text !== 'string') throw new TypeError('setReply takes the text of the reply after the event');
      return change(event, metadata ? { text, source, metadata } : { text, source });
    },
    clearReply: (event) => change(checked(event, 'clearReply'), null),
  });
  return (event, returned) => {
    if (changed.length === 0 || !changed.includes(event)) return returned;
    const answer = returned ?? {};
    const isOpen = typeof answer === 'object' && !Array.isArray(answer) && answer.reply === undefined;
    return isOpen ? { ...answer, reply: event.reply ?? null } : answer;
  };
})()`;

/** QuickJS's JSON has no integers past 2^53, so they cross as strings that start with this. No event can guess it. */
const MARK = randomUUID();
const TOKEN = /"[^"\\]*(?:\\.[^"\\]*)*"|-?\d[\d.eE+-]*/g;

/** The event's JSON with its large integers marked, or undefined if it has none. */
export function markLargeIntegers(json: string): string | undefined {
  if (!/\d{16}/.test(json)) return undefined;
  const marked = json.replace(TOKEN, (token) =>
    /^-?\d{16,1000}$/.test(token) && !Number.isSafeInteger(Number(token)) ? `"${MARK}${token}"` : token,
  );
  return marked.length === json.length ? undefined : marked;
}

/** Runs in the realm before any script. It returns a function that calls one, and one that describes an error. */
export const PRELUDE = String.raw`(emit, random) => {
  const { parse, stringify } = JSON;
  let marked = false;
  BigInt.prototype.toJSON = function () {
    marked = true;
    return '${MARK}' + this;
  };
  const write = (JSON.stringify = (value, replacer, space) => {
    const text = stringify(value, replacer, space);
    return marked ? text?.replace(/"${MARK}(-?\d+)"/g, '$1') : text;
  });
  const revive = (key, value) =>
    typeof value === 'string' && value.startsWith('${MARK}') ? BigInt(value.slice(${MARK.length})) : value;
  const show = (value) => {
    try {
      return typeof value === 'object' && !(value instanceof Error) ? write(value) : String(value);
    } catch {
      return '[object]';
    }
  };
  let open = true;
  const log = (...values) => {
    open &&= emit(stringify(values.map(show).join(' ').slice(0, ${SCRIPT_LIMITS.logLength + 1})));
  };
  globalThis.console = { log, info: log, warn: log, error: log, debug: log };
  Math.random = random;
  const answerFor = ${REPLY_HELPERS};
  // Written as JSON, these would read as an empty answer, which allows.
  const isLost = (value, text) =>
    text === undefined || text === 'null' || [Error, Map, Set].some((type) => value instanceof type);
  return [
    async (handler, json, hasMarks, answers) => {
      const event = parse(json, hasMarks && revive);
      const value = (await handler(event)) ?? null;
      const text = write(value);
      if (value !== null && isLost(value, text)) throw new TypeError('what it returned is not JSON');
      const answer = answers ? answerFor(event, value) : value;
      return answer === value ? text : write(answer);
    },
    (error) => stringify([show(error), error?.stack].map((text) => String(text).slice(0, 2000))),
  ];
}`;

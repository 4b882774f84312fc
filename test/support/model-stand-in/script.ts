import type { IncomingHttpHeaders } from 'node:http';

export type Protocol = 'anthropic' | 'openai';

/** A request that passed the provider's rules, in the same terms for both protocols. */
export interface Asked {
  protocol: Protocol;
  headers: IncomingHttpHeaders;
  /** Without the messages that the server dropped to fit its window. */
  body: any;
  /** The exact text of the request. */
  text: string;
  /** The exact text of the answer, once it is being sent. */
  answer?: string;
  system: string;
  /** The text of the last user message. */
  user: string;
  tools: string[];
  /** Every tool result of the conversation, oldest first. */
  toolResults: { id: string; text: string }[];
  /** How many times the assistant has spoken. Scripting by this gives a repeated request the same answer. */
  turn: number;
}

/** One answer of the model. */
export interface Turn {
  text?: string;
  /** Sent as the text. */
  json?: unknown;
  thinking?: string;
  /** `arguments` is sent as it is, JSON or not; `input` is encoded. */
  toolCalls?: { name: string; input?: object; arguments?: string; id?: string }[];
  /** `max_tokens` and `refusal` are translated for each protocol; anything else is sent as it is. */
  stop?: string;
  /** Null: none is reported. */
  usage?: { input: number; output: number } | null;
  /** How many characters each delta holds. With it, the bytes are also split in mid-character. */
  fragment?: number;
  /** The pause after each event of a stream. */
  paceMs?: number;
  /** A stream stops halfway, until this settles. */
  pause?: Promise<unknown>;
  /** Ends the answer halfway: by breaking the connection, by closing it cleanly, with an error event, or never. */
  cut?: 'reset' | 'end' | 'overloaded' | 'hang';
  fail?: 'rate_limit' | 'overloaded' | 'context_too_long' | 'server' | Failure;
  /** The failure's status is only in the body, as OpenRouter's is once it has begun to answer. */
  failsWith200?: boolean;
  retryAfter?: number;
}

export interface Failure {
  status: number;
  message: string;
  code?: string;
}

/** Text is short for `{ text }`. A list is played in order, and its last answer repeats. */
export type Script = Turn | string | (Turn | string)[] | ((asked: Asked) => Turn | string | Promise<Turn | string>);

export interface Dialect {
  /** Throws a Refusal where the real service would refuse. */
  read(body: any, headers: IncomingHttpHeaders): Omit<Asked, 'protocol' | 'headers' | 'body' | 'text'>;
  whole(turn: Turn, body: any): object;
  /** Server-sent events, each with its blank line. */
  events(turn: Turn, body: any): string[];
  error(failure: Failure): object;
  errorEvent(failure: Failure): string;
  failures: Record<Extract<Turn['fail'], string>, Failure>;
}

export class Refusal extends Error {
  constructor(
    message: string,
    readonly status = 400,
  ) {
    super(message);
  }
}

export function demand(condition: unknown, message: string, status?: number): asserts condition {
  if (!condition) throw new Refusal(message, status);
}

export function onlyFields(value: any, where: string, known: string) {
  demand(typeof value === 'object' && value !== null, `${where}: must be an object`);
  const stray = Object.keys(value).find((key) => !known.split(' ').includes(key));
  demand(stray === undefined, `${where}.${stray}: unknown field`);
}

/** Both providers enforce a schema only if its objects are closed; OpenAI also wants every property required. */
export function demandClosed(schema: any, allRequired: boolean) {
  if (typeof schema !== 'object' || schema === null) return;
  if ([schema.type].flat().includes('object')) {
    demand(schema.additionalProperties === false, 'schema: additionalProperties must be false');
    const optional = Object.keys(schema.properties ?? {}).find((name) => !schema.required?.includes(name));
    demand(!allRequired || optional === undefined, `schema: ${optional} must be required`);
  }
  const inner = [...Object.values(schema.properties ?? {}), ...(schema.anyOf ?? []), schema.items];
  for (const child of inner) demandClosed(child, allRequired);
}

export function textIn(content: any): string {
  return typeof content === 'string' ? content : (content ?? []).map((part: any) => part.text ?? '').join('');
}

export function fragments(text: string, size = 16) {
  const characters = Array.from(text);
  return Array.from({ length: Math.ceil(characters.length / size) }, (_, index) =>
    characters.slice(index * size, (index + 1) * size).join(''),
  );
}

export const DEFAULT_USAGE = { input: 100, output: 20 };

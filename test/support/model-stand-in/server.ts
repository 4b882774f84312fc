import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text as readText } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { anthropicDialect, type ThinkingBinding } from './anthropic.js';
import { type Embed, embeddingsFor } from './embeddings.js';
import type { Service } from './openai-services.js';
import { openaiDialect } from './openai.js';
import { responsesDialect } from './responses.js';
import {
  type Asked,
  demand,
  type Dialect,
  type Failure,
  type Protocol,
  Refusal,
  type Script,
  type Turn,
} from './script.js';
import { type Speak, speechFor } from './speech.js';
import { checkTools, type ToolRules } from './tool-schemas.js';
import { type ContextWindow, withinWindow } from './window.js';

export interface StandInOptions {
  /** Null: it takes requests with no key, as a local server does. */
  apiKey?: string | null;
  /** The one model that it has. */
  model?: string;
  /** Fields and response formats that the OpenAI side refuses, such as `json_schema` or `stream_options`. */
  unsupported?: string[];
  /** Whose rules it has for the schemas of tools. Unset: those of the protocol's maker. */
  toolRules?: ToolRules;
  /** Whose rules the OpenAI side has besides. Only `gpt-5.6` has `/responses`, and only `ollama` has `/api/ps`. */
  service?: Service;
  /** Paths that a proxy before it does not pass. */
  hiddenPaths?: string[];
  thinkingBinding?: ThinkingBinding;
  /** With it, the usage is the server's own count. */
  window?: ContextWindow;
  /**
   * It takes what the providers let any app send, which is more than Hookline's own runs may. It also has `/responses`,
   * counts tokens and reports rate limits.
   */
  forApps?: boolean;
}

const PATHS: Record<Protocol, string> = { anthropic: '/v1/messages', openai: '/v1/chat/completions' };

const COUNT_PATHS = ['/v1/messages/count_tokens', '/v1/responses/input_tokens'];

export const PROVIDER_HEADERS: Record<Protocol, Record<string, string>> = {
  anthropic: {
    'request-id': 'req_stand_in',
    'anthropic-ratelimit-requests-remaining': '49',
    'anthropic-ratelimit-tokens-reset': '2027-01-01T00:00:00Z',
  },
  openai: {
    'x-request-id': 'req_stand_in',
    'x-ratelimit-remaining-requests': '49',
    'x-ratelimit-reset-tokens': '6m0s',
  },
};

/** Needs no test runner, so that a benchmark can use it too. */
export async function listenAsModel(script: Script, options: StandInOptions = {}) {
  const { apiKey = 'sk-stand-in-0123456789abcdef', model = 'stand-in-model', unsupported = [] } = options;
  const { service, window, forApps } = options;
  const dialects = {
    anthropic: anthropicDialect(options.thinkingBinding, forApps),
    openai: openaiDialect(unsupported, service, forApps),
  };
  const responses = responsesDialect(dialects.openai, forApps);
  const played = new WeakMap<object, number>();

  async function nextTurn(asked: Asked): Promise<Turn> {
    let next = standIn.script;
    if (Array.isArray(next)) {
      const index = played.get(next) ?? 0;
      played.set(next, index + 1);
      next = next[Math.min(index, next.length - 1)]!;
    }
    const turn = typeof next === 'function' ? await next(asked) : next;
    if (typeof turn === 'string') return { text: turn };
    return turn.json === undefined ? turn : { ...turn, text: JSON.stringify(turn.json) };
  }

  async function serve(request: IncomingMessage, response: ServerResponse) {
    const { headers, method } = request;
    const asWritten = request.url!.split('?')[0]!;
    const isCount = forApps && COUNT_PATHS.includes(asWritten);
    const path = isCount ? asWritten.replace(/\/\w+$/, '') : asWritten;
    const protocol = path === PATHS.anthropic || headers['anthropic-version'] ? 'anthropic' : 'openai';
    const isResponses = path === '/v1/responses' && (forApps || service === 'gpt-5.6');
    const dialect = isResponses ? responses : dialects[protocol];
    if (forApps) response.setHeaders(new Map(Object.entries(PROVIDER_HEADERS[protocol])));
    standIn.answering++;
    response.once('close', () => standIn.answering--);
    try {
      const text = await readText(request);
      const key = (protocol === 'anthropic' && headers['x-api-key']) || headers.authorization?.replace(/^Bearer /, '');
      demand(apiKey === null || key === apiKey, `incorrect API key: ${String(key)}`, 401);
      demand(!options.hiddenPaths?.includes(path), 'no such path', 404);
      if (path === '/api/ps' && service === 'ollama')
        return sendJson(response, 200, { models: [{ name: `${model}:latest`, context_length: window?.tokens }] });
      if (method === 'GET' && path === '/v1/models') {
        const data = [{ id: model, type: 'model', object: 'model' }];
        return sendJson(response, 200, { object: 'list', data, has_more: false, first_id: model, last_id: model });
      }
      if (method === 'GET' && path === `/v1/models/${model}`)
        return sendJson(response, 200, { id: model, type: 'model', object: 'model' });
      if (method === 'POST' && path === '/v1/embeddings' && standIn.embed)
        return sendJson(response, 200, await embeddingsFor(JSON.parse(text), standIn.embed, standIn.embedded));
      if (method === 'POST' && path === '/v1/audio/speech' && standIn.speak) {
        const { type, audio } = speechFor(JSON.parse(text), model, standIn.speak);
        return void response.writeHead(200, { 'content-type': type }).end(audio);
      }
      demand(method === 'POST' && (isResponses || path === PATHS[protocol]), 'no such path', 404);
      const body = JSON.parse(text);
      demand(body.model === model, `model: ${body.model}`, 404);
      checkTools(options.toolRules ?? protocol, body.tools);
      // A count takes the same request, but for the limit on the answer.
      const read = dialect.read(isCount && !isResponses ? { ...body, max_tokens: 1 } : body, headers);
      const asked: Asked = { protocol, headers, body, text, ...read };
      if (isCount) {
        standIn.counted.push(asked);
        return sendJson(response, 200, { input_tokens: Math.ceil(text.length / 4) });
      }
      const fitted = window && withinWindow(body, window);
      if (fitted) asked.body = { ...body, messages: fitted.messages };
      standIn.requests.push(asked);
      const turn = await nextTurn(asked);
      const counted = fitted ? { usage: { input: fitted.tokens, output: 20 }, ...turn } : turn;
      await answer(response, dialect, counted, asked);
    } catch (error) {
      const failure: Failure = {
        status: error instanceof Refusal ? error.status : 400,
        message: (error as Error).message,
      };
      standIn.refusals.push(failure.message);
      if (response.headersSent) response.destroy();
      else sendJson(response, failure.status, dialect.error(failure));
    }
  }

  const server = createServer((request, response) => void serve(request, response));
  await once(server.listen({ port: 0, host: '127.0.0.1', backlog: 2048 }), 'listening');
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  const standIn = {
    url,
    apiKey,
    model,
    /** May be replaced at any time. */
    script,
    /** Unset: it has no `/embeddings`. */
    embed: undefined as Embed | undefined,
    /** Unset: it has no `/audio/speech`. */
    speak: undefined as Speak | undefined,
    /** Each text that was given a vector. */
    embedded: [] as string[],
    /** Those that passed the provider's rules. */
    requests: [] as Asked[],
    /** Those that only asked for a count of tokens. */
    counted: [] as Asked[],
    /** Why the others did not. */
    refusals: [] as string[],
    /** Requests that are neither answered nor given up. */
    answering: 0,
    /** A Connection, and the body of POST /v1/connections. */
    connection: (kind: Protocol, name: string = kind) => ({
      name,
      kind,
      baseUrl: kind === 'openai' ? `${url}/v1` : url,
      apiKey,
      headers: {},
    }),
    close() {
      server.close();
      server.closeAllConnections();
    },
  };
  return standIn;
}

function sendJson(response: ServerResponse, status: number, body: object) {
  response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(body));
}

async function answer(response: ServerResponse, dialect: Dialect, turn: Turn, asked: Asked) {
  const { cut, fragment } = turn;
  const { body } = asked;
  const fail = turn.fail ?? (cut === 'overloaded' && !body.stream ? cut : undefined);
  if (fail) {
    const failure = typeof fail === 'string' ? dialect.failures[fail] : fail;
    if (turn.retryAfter !== undefined) response.setHeader('retry-after', turn.retryAfter);
    if (turn.failsWith200)
      return sendJson(response, 200, { error: { code: failure.status, message: failure.message } });
    asked.answer = JSON.stringify(dialect.error(failure));
    return sendJson(response, failure.status, dialect.error(failure));
  }
  const pieces = body.stream ? dialect.events(turn, body) : Array.from(JSON.stringify(dialect.whole(turn, body)));
  const half = Math.floor(pieces.length / 2);
  asked.answer = pieces.slice(0, cut ? half : undefined).join('');
  const bytes = Buffer.from(asked.answer);
  response.writeHead(200, { 'content-type': body.stream ? 'text/event-stream' : 'application/json' });
  if (turn.paceMs) return trickle(response, pieces, turn.paceMs);
  if (turn.pause) {
    response.write(pieces.slice(0, half).join(''));
    await turn.pause;
    return void response.end(pieces.slice(half).join(''));
  }
  const step = fragment ? fragment * 37 : bytes.length;
  for (let start = 0; start < bytes.length && !response.destroyed; start += step) {
    await new Promise((resolve) => response.write(bytes.subarray(start, start + step), resolve));
  }
  if (cut === 'reset') response.socket?.end();
  else if (cut !== 'hang') response.end(cut === 'overloaded' ? dialect.errorEvent(dialect.failures.overloaded) : '');
}

async function trickle(response: ServerResponse, pieces: string[], paceMs: number) {
  for (const piece of pieces) {
    if (response.destroyed) return;
    response.write(piece);
    await sleep(paceMs);
  }
  response.end();
}

import type { Socket } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { type Endpoint, listen } from '../endpoints.js';
import { onMessages } from '../framing.js';
import { answerTokens, MODEL, SECRET } from './texts.js';

/** The last tokens of a stream that `hold` keeps back. What comes before is more than any guardrail holds. */
export const HELD_TOKENS = 4;
const TOKEN_GAP_MS = 5;
const USAGE = '"usage":{"prompt_tokens":50,"completion_tokens":20,"total_tokens":70}';
const STREAM_HEAD = 'HTTP/1.1 200 OK\r\ncontent-type: text/event-stream\r\ntransfer-encoding: chunked\r\n\r\n';

const opening = (number: number, object: string) =>
  `{"id":"chatcmpl-${number}","object":"${object}","created":1700000000,"model":"${MODEL}"`;
const frame = (data: string) => `${(data.length + 8).toString(16)}\r\ndata: ${data}\n\n\r\n`;

function wholeAnswer(number: number): string {
  const message = `{"role":"assistant","content":"${answerTokens(number).join('')}"}`;
  const body = `${opening(number, 'chat.completion')},"choices":[{"index":0,"message":${message},"finish_reason":"stop"}],${USAGE}}`;
  return `HTTP/1.1 200 OK\r\ncontent-type: application/json\r\ncontent-length: ${body.length}\r\n\r\n${body}`;
}

/** One piece for each token. The head goes with the first, and the end with the last. */
function streamedAnswer(number: number, withUsage: boolean): string[] {
  const start = opening(number, 'chat.completion.chunk');
  const chunk = (delta: string, reason = 'null') =>
    frame(`${start},"choices":[{"index":0,"delta":${delta},"finish_reason":${reason}}]}`);
  const pieces = answerTokens(number).map((token) => chunk(`{"content":"${token}"}`));
  const usage = withUsage ? frame(`${start},"choices":[],${USAGE}}`) : '';
  pieces[0] = STREAM_HEAD + chunk('{"role":"assistant","content":""}') + pieces[0];
  pieces[pieces.length - 1] += `${chunk('{}', '"stop"')}${usage}${frame('[DONE]')}0\r\n\r\n`;
  return pieces;
}

/** OpenAI's chat completions on raw sockets, since it shares the machine with what is measured. */
export class StandInModel {
  url!: string;
  calls = 0;
  /** The requests that held the secret. */
  leaks = 0;
  /** How a stream is written: all at once, a token at a time, or up to its last tokens, which wait for `release`. */
  pace: 'instant' | 'paced' | 'hold' = 'instant';
  private readonly held: { socket: Socket; pieces: string[] }[] = [];

  async start(): Promise<Endpoint> {
    const endpoint = await listen((socket) => onMessages(socket, (head, body) => this.answer(socket, head, body)));
    this.url = `${endpoint.url}/v1`;
    return endpoint;
  }

  /** Sends one more token of each stream that is held. */
  release(): void {
    for (const { socket, pieces } of this.held) socket.write(pieces.shift() ?? '');
  }

  private answer(socket: Socket, head: string, body: string): void {
    if (!head.startsWith('POST /v1/chat/completions ') || !body) {
      return void socket.end('HTTP/1.1 404 Not Found\r\nconnection: close\r\ncontent-length: 0\r\n\r\n');
    }
    const number = ++this.calls;
    if (body.includes(SECRET)) this.leaks++;
    if (!/"stream": ?true/.test(body)) return void socket.write(wholeAnswer(number));
    const pieces = streamedAnswer(number, /"include_usage": ?true/.test(body));
    if (this.pace === 'paced') return void writePaced(socket, pieces);
    if (this.pace === 'hold') this.held.push({ socket, pieces: pieces.splice(-HELD_TOKENS) });
    socket.write(pieces.join(''));
  }
}

async function writePaced(socket: Socket, pieces: string[]): Promise<void> {
  for (const piece of pieces) {
    socket.write(piece);
    await sleep(TOKEN_GAP_MS);
  }
}

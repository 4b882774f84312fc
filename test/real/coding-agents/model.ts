import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';
import { WebSocketServer } from 'ws';
import { ANSWER_STREAMS, type AnswerDialect, asServerEvents } from '../../support/answer-streams.js';
import { anthropicDialect } from '../../support/model-stand-in/anthropic.js';

/** A shell command, or any tool's call. */
export type Step = string | { name: string; input: object };

const OTHER_ROUTES: [RegExp, AnswerDialect][] = [
  [/\/chat\/completions$/, 'chat'],
  [/:streamGenerateContent/, 'gemini'],
  [/\/responses$/, 'responses'],
];

/**
 * A model that takes these steps, one a turn, and then answers. The strict stand-in would refuse the beta fields that
 * the programs send. It is also their proxy, and refuses all that is meant for anywhere else.
 */
export async function startModel(steps: Step[], answer = 'All done.') {
  const dialect = anthropicDialect();
  const [turns, requests, strays]: [any[], any[], string[]] = [[], [], []];
  const resultsIn = (body: any): any[] =>
    body.messages.flatMap(({ content }: any) => content).filter(({ type }: any) => type === 'tool_result');
  const inPieces = (kind: AnswerDialect) => ANSWER_STREAMS[kind](answer.match(/.{1,3}/gs) ?? []);
  let socketTurns = 0;

  function turnFor(body: any) {
    const shell = body.tools?.find((tool: any) => /^(bash|shell)$/i.test(tool.name))?.name;
    if (!shell) return { text: 'A title' };
    turns.push(body);
    const step = steps[resultsIn(body).length];
    if (!step) return { text: answer };
    return {
      toolCalls: [typeof step === 'string' ? { name: shell, input: { command: step, description: 'A step' } } : step],
    };
  }

  const server = createServer((request, response) => {
    if (!request.url!.startsWith('/')) strays.push(request.url!);
    const other = OTHER_ROUTES.find(([route]) => route.test(request.url!))?.[1];
    if (!other && !/^\/v1\/messages(\?|$)/.test(request.url!)) return void response.writeHead(404).end();
    void json(request).then((body: any) => {
      requests.push(body);
      response.writeHead(200, { 'content-type': other || body.stream ? 'text/event-stream' : 'application/json' });
      if (other) return response.end(asServerEvents(inPieces(other)));
      const turn = turnFor(body);
      return response.end(
        body.stream ? dialect.events(turn, body).join('') : JSON.stringify(dialect.whole(turn, body)),
      );
    });
  });
  server.on('connect', (request, socket) => {
    strays.push(request.url!);
    socket.on('error', () => {}).end('HTTP/1.1 403 Forbidden\r\n\r\n');
  });
  new WebSocketServer({ server }).on('connection', (socket) =>
    socket.on('message', () => {
      socketTurns++;
      for (const event of inPieces('responses')) socket.send(JSON.stringify(event));
    }),
  );
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close().closeAllConnections());
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    strays,
    socketTurns: () => socketTurns,
    /** All that the model was ever shown, also to write a title or a summary. */
    shown: () => JSON.stringify(requests),
    results: () => resultsIn(turns.at(-1)).map(({ content }) => JSON.stringify(content)),
  };
}

import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';
import { WebSocketServer } from 'ws';
import { ANSWER_STREAMS, type AnswerDialect, asServerEvents } from '../../support/answer-streams.js';
import { anthropicDialect } from '../../support/model-stand-in/anthropic.js';

/** A shell command, or any tool's call. */
export type Step = string | { name: string; input: object | string; namespace?: string };

const OTHER_ROUTES: [RegExp, AnswerDialect][] = [
  [/\/chat\/completions$/, 'chat'],
  [/:streamGenerateContent/, 'gemini'],
  [/\/responses$/, 'responses'],
];

const SHELL_TOOL = /^(bash|shell|exec_command|run_shell_command)$/i;

type Call = Exclude<Step, string>;

/** How Codex and Gemini CLI, which have no Anthropic provider, list their tools and results, and are sent a call. */
const TOOL_DIALECTS = {
  responses: {
    tools: (body: any) => body.tools,
    results: (body: any) =>
      body.input.filter(({ type }: any) => type?.endsWith('_output')).map(({ output }: any) => output),
    stream: ({ name, input, namespace }: Call, turn: number) => {
      const call =
        typeof input === 'string'
          ? { type: 'custom_tool_call', input }
          : { type: 'function_call', arguments: JSON.stringify(input) };
      const item = { ...call, name, namespace, call_id: `call_${turn}` };
      return [
        { type: 'response.output_item.done', output_index: 0, item },
        { type: 'response.completed', response: { id: `resp_${turn}` } },
      ];
    },
  },
  gemini: {
    tools: (body: any) => body.tools?.[0]?.functionDeclarations,
    results: (body: any) =>
      body.contents.flatMap(({ parts }: any) => parts).flatMap((part: any) => part.functionResponse?.response ?? []),
    stream: ({ name, input }: Call) => [
      {
        candidates: [
          { content: { role: 'model', parts: [{ functionCall: { name, args: input } }] }, finishReason: 'STOP' },
        ],
      },
    ],
  },
};

/**
 * A model that takes these steps, one a turn, and then answers. The strict stand-in would refuse the beta fields that
 * the programs send. It is also their proxy, and refuses all that is meant for anywhere else.
 */
export async function startModel(steps: Step[], answer = 'All done.', onTurn = () => {}) {
  const dialect = anthropicDialect();
  const [requests, strays]: [any[], string[]] = [[], []];
  let lastResults: unknown[] = [];
  const resultsIn = (body: any): any[] =>
    body.messages
      .flatMap(({ content }: any) => content)
      .filter(({ type }: any) => type === 'tool_result')
      .map(({ content }: any) => content);
  const inPieces = (kind: AnswerDialect) => ANSWER_STREAMS[kind](answer.match(/.{1,3}/gs) ?? []);
  let socketTurns = 0;

  /** Undefined if the request has no shell tool, as one for a title has none. */
  function nextTurn(tools: any[] | undefined, results: unknown[]): { call?: Call } | undefined {
    const shell = tools?.find((tool) => SHELL_TOOL.test(tool.name))?.name;
    if (!shell) return undefined;
    lastResults = results;
    onTurn();
    const step = steps[results.length];
    if (typeof step !== 'string') return { call: step };
    return {
      call: { name: shell, input: shell === 'exec_command' ? { cmd: step } : { command: step, description: 'A step' } },
    };
  }

  function turnFor(body: any): any {
    const turn = nextTurn(body.tools, resultsIn(body));
    return turn?.call ? { toolCalls: [turn.call] } : { text: turn ? answer : 'A title' };
  }

  function streamFor(kind: AnswerDialect, body: any) {
    if (kind !== 'responses' && kind !== 'gemini') return inPieces(kind);
    const { tools, results, stream } = TOOL_DIALECTS[kind];
    const call = nextTurn(tools(body), results(body))?.call;
    return call ? stream(call, requests.length) : inPieces(kind);
  }

  const server = createServer((request, response) => {
    if (!request.url!.startsWith('/')) strays.push(request.url!);
    const other = OTHER_ROUTES.find(([route]) => route.test(request.url!))?.[1];
    if (!other && !/^\/v1\/messages(\?|$)/.test(request.url!)) return void response.writeHead(404).end();
    void json(request).then((body: any) => {
      requests.push(body);
      response.writeHead(200, { 'content-type': other || body.stream ? 'text/event-stream' : 'application/json' });
      if (other) return response.end(asServerEvents(streamFor(other, body)));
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
    results: () => lastResults.map((result) => JSON.stringify(result)),
  };
}

import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';
import { anthropicDialect } from '../../support/model-stand-in/anthropic.js';

/**
 * A model that asks for these shell commands, one a turn. The strict stand-in would refuse the beta fields that
 * the programs send. It is also their proxy, and refuses all that is meant for anywhere else.
 */
export async function startModel(commands: string[]) {
  const dialect = anthropicDialect();
  const requests: any[] = [];
  const strays: string[] = [];
  const resultsIn = (body: any): any[] =>
    body.messages.flatMap(({ content }: any) => content).filter(({ type }: any) => type === 'tool_result');

  function answer(body: any) {
    const name = body.tools?.find((tool: any) => /^bash$/i.test(tool.name))?.name;
    if (name) requests.push(body);
    const command = name && commands[resultsIn(body).length];
    const turn = command ? { toolCalls: [{ name, input: { command, description: 'A step' } }] } : { text: 'All done.' };
    return body.stream ? dialect.events(turn, body).join('') : JSON.stringify(dialect.whole(turn, body));
  }

  const server = createServer((request, response) => {
    if (!/^\/v1\/messages(\?|$)/.test(request.url!)) return void response.writeHead(404).end();
    void json(request).then((body: any) =>
      response
        .writeHead(200, { 'content-type': body.stream ? 'text/event-stream' : 'application/json' })
        .end(answer(body)),
    );
  });
  server.on('connect', (request, socket) => {
    strays.push(request.url!);
    socket.on('error', () => {}).end('HTTP/1.1 403 Forbidden\r\n\r\n');
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close().closeAllConnections());
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    strays,
    /** All that the model was shown in its last turn. */
    shown: () => JSON.stringify(requests.at(-1) ?? []),
    results: () => resultsIn(requests.at(-1)).map(({ content }) => JSON.stringify(content)),
  };
}

import { once } from 'node:events';
import { createServer, type IncomingHttpHeaders } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import { answerAsModel } from '../../apps/cli/src/demo/scripted-model.js';

/** All that a fixture's tenant calls: its hooks' receivers, its tool and its model. */
export async function startOutside(host: string, failingPaths: string[] = []) {
  const requests: { path: string; headers: IncomingHttpHeaders; body: string }[] = [];
  const server = createServer((request, response) => {
    void text(request).then(async (body) => {
      const path = request.url!;
      if (path.startsWith('/model')) return answerAsModel(JSON.parse(body), response);
      requests.push({ path, headers: request.headers, body });
      response.writeHead(failingPaths.includes(path) ? 503 : 200).end('{}');
    });
  });
  await once(server.listen(0, host), 'listening');
  return {
    url: `http://${host}:${(server.address() as AddressInfo).port}`,
    at: (path: string) => requests.filter((each) => each.path === path),
    close: () => server.close().closeAllConnections(),
  };
}

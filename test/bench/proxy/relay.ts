import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { Pool } from 'undici';

// The ceiling for a proxy on Node: it passes bytes on, and neither parses, judges nor stores them.

const model = new Pool(new URL(process.env.MODEL_URL!).origin);

const server = createServer((request, response) => {
  const chunks: Buffer[] = [];
  request.on('data', (chunk: Buffer) => chunks.push(chunk));
  request.on('end', () => {
    const headers = { 'content-type': 'application/json' };
    model
      .stream({ method: 'POST', path: request.url!, headers, body: Buffer.concat(chunks) }, (answer) =>
        response.writeHead(answer.statusCode, { 'content-type': answer.headers['content-type'] }),
      )
      .catch(() => response.destroy());
  });
});

server.listen({ host: '127.0.0.1', port: 0 }, () => {
  console.log(`The relay is ready at http://127.0.0.1:${(server.address() as AddressInfo).port}`);
});

import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { buffer } from 'node:stream/consumers';

export interface CollectedSpan {
  name: string;
  kind: number;
  traceId: string;
  spanId: string;
  parentSpanId?: string;
  failed: boolean;
  /** Its own and its resource's. */
  attributes: Record<string, unknown>;
}

const STATUS_ERROR = 2;

function spansOf(request: any): CollectedSpan[] {
  return request.resourceSpans.flatMap(({ resource, scopeSpans }: any) =>
    scopeSpans
      .flatMap(({ spans }: any) => spans)
      .map((span: any) => ({
        ...span,
        failed: span.status.code === STATUS_ERROR,
        attributes: Object.fromEntries(
          [...resource.attributes, ...span.attributes].map(({ key, value }) => [key, Object.values(value)[0]]),
        ),
      })),
  );
}

/** Stands in for an OpenTelemetry collector's HTTP port. It reads JSON, and keeps protobuf as bytes. */
export async function startCollector() {
  const spans: CollectedSpan[] = [];
  const bodies: { type: string; bytes: Buffer }[] = [];
  const server = createServer((request, response) => {
    const type = request.headers['content-type'] ?? '';
    if (request.url !== '/v1/traces') return void response.writeHead(404).end();
    if (request.method !== 'POST') return void response.writeHead(405).end();
    if (!['application/json', 'application/x-protobuf'].includes(type)) return void response.writeHead(415).end();
    buffer(request)
      .then((bytes) => {
        const isJson = type === 'application/json';
        if (isJson) spans.push(...spansOf(JSON.parse(bytes.toString())));
        bodies.push({ type, bytes });
        response.writeHead(200, { 'content-type': type }).end(isJson ? '{}' : '');
      })
      .catch(() => response.writeHead(400).end());
  });
  await once(server.listen({ port: 0, host: '127.0.0.1' }), 'listening');
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    spans,
    bodies,
    close: () => server.close().closeAllConnections(),
  };
}

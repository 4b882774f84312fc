import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';
import { expect, onTestFinished } from 'vitest';
import { type WebSocket, WebSocketServer } from 'ws';
import { DEVICE_CLOSE_CODES, DEVICE_FRAMES, DEVICE_LIMITS, readFrame } from '#contracts';

export const KEY = 'the-device-key';
export const CODE = 'ABCD-1234';

/** The gateway's end of the protocol, for what a real one cannot be made to do. A broken limit fails the test. */
export async function startGatewayStandIn({ heartbeatMs = 60_000 } = {}) {
  const links: { socket: WebSocket; frames: any[] }[] = [];
  const requests: string[] = [];
  const faults: string[] = [];
  const codes = new Set([CODE]);
  const sockets = new WebSocketServer({ noServer: true, maxPayload: DEVICE_LIMITS.frameBytes });
  const server = createServer((request, response) => {
    requests.push(request.url!);
    void json(request).then(({ code }: any) => {
      if (codes.delete(code)) response.writeHead(201).end(JSON.stringify({ apiKey: KEY }));
      else response.writeHead(401).end(JSON.stringify({ detail: 'the code is wrong or used' }));
    });
  });
  server.on('upgrade', (request, raw, head) => {
    requests.push(request.url!);
    if (request.headers.authorization === `Bearer ${KEY}`) sockets.handleUpgrade(request, raw, head, accept);
    else raw.end(`HTTP/1.1 401 Unauthorized\r\nconnection: close\r\n\r\n{"detail":"no such key"}`);
  });

  function accept(socket: WebSocket) {
    const frames: any[] = [];
    const times: number[] = [];
    socket.on('error', ({ message }) => faults.push(message));
    socket.on('message', (data: Buffer) => {
      try {
        const frame = readFrame(DEVICE_FRAMES, data)!;
        times.push(performance.now());
        if (times.at(-1)! - (times.at(-1 - DEVICE_LIMITS.framesPerSecond) ?? -Infinity) < 1000) throw new Error('fast');
        if (frame.type === 'source' && Buffer.byteLength(frame.data?.text ?? '') > DEVICE_LIMITS.contextBytes) {
          throw new Error('too much context');
        }
        frames.push(JSON.parse(data.toString()));
        if (frame.type === 'hello') {
          socket.send(JSON.stringify({ type: 'welcome', protocol: 1, deviceId: 'dev_1', heartbeatMs }));
        }
        if (frames.length === 2) links.push({ socket, frames });
      } catch (error) {
        faults.push(String(error));
        socket.close(DEVICE_CLOSE_CODES.invalid);
      }
    });
  }

  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => {
    for (const socket of sockets.clients) socket.terminate();
    server.close().closeAllConnections();
    expect(faults).toEqual([]);
  });
  const send = (frame: object) => links.at(-1)!.socket.send(JSON.stringify(frame));
  const results = (callId: string) => links.flatMap(({ frames }) => frames.filter((frame) => frame.callId === callId));
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    requests,
    send,
    results,
    /** Waits for a connection, counted from 0, to have sent its hello and its snapshot. */
    async link(number = 0) {
      await expect.poll(() => links.length).toBeGreaterThan(number);
      return links[number]!;
    },
    call: (callId: string, tool: string, input: object = {}, more: object = {}) =>
      send({ type: 'call', callId, runId: 'run_1', tool, input, timeoutMs: 60_000, ...more }),
    async result(callId: string) {
      await expect.poll(() => results(callId).length).toBeGreaterThan(0);
      return results(callId)[0];
    },
  };
}

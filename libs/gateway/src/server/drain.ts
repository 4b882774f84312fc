import type { Socket } from 'node:net';
import type { NestFastifyApplication } from '@nestjs/platform-fastify';
import { PeriodicTask } from '#platform';

const CLOSE_IDLE_EVERY_MS = 50;

/** Call it before listening. The function that it returns stops listening, and waits only for requests in flight. */
export function prepareDrain(app: NestFastifyApplication, graceMs: number): () => Promise<void> {
  const server = app.getHttpServer();
  const sockets = new Set<Socket>();
  server.on('connection', (socket: Socket) => {
    sockets.add(socket);
    socket.once('close', () => sockets.delete(socket));
  });

  function closeIdle(): void {
    server.closeIdleConnections();
    // Browsers and proxies connect ahead of need, and Node does not count such a connection as idle.
    for (const socket of sockets) if (socket.bytesRead === 0) socket.destroy();
  }

  return async () => {
    const idle = new PeriodicTask({ pauseMs: CLOSE_IDLE_EVERY_MS, task: closeIdle }).start();
    const late = setTimeout(() => server.closeAllConnections(), graceMs);
    await app.getHttpAdapter().close();
    clearTimeout(late);
    await idle.stop();
  };
}

// A gateway process with two socket routes and nothing else. /peers/:tenant/:name is held and can be called;
// /control lets a test use this process's relay.
import { Module } from '@nestjs/common';
import { Problem } from '#contracts';
import { startServer } from '#gateway';
import { readSettings } from '#platform';
import { InfraModule } from '../../dist/libs/gateway/src/infra/infra.module.js';
import { SocketRelay } from '../../dist/libs/gateway/src/infra/sockets/socket-relay.js';
import { SocketServer } from '../../dist/libs/gateway/src/infra/sockets/socket-server.js';

const ROOMY = {
  maxMessageBytes: 32 * 1024 * 1024,
  rate: { perSecond: 100_000, burst: 100_000, past: 'slow' },
  heartbeatMs: 30_000,
  maxSockets: 10_000,
  maxUnsentBytes: 64 * 1024 * 1024,
};

function peers(relay) {
  return async ({ params }) =>
    async (socket) => {
      const waiting = new Map();
      let last = 0;
      await relay.hold(params.tenant, params.name, socket, (payload, signal) => {
        const id = ++last;
        signal.addEventListener('abort', () => socket.send(JSON.stringify({ cancel: id })));
        socket.send(JSON.stringify({ id, payload }));
        return new Promise((resolve, reject) => waiting.set(id, { resolve, reject }));
      });
      socket.send(JSON.stringify({ ready: true }));
      return (text) => {
        const { id, answer, error } = JSON.parse(text);
        if (error) waiting.get(id).reject(new Error(error));
        else waiting.get(id).resolve(answer);
        waiting.delete(id);
      };
    };
}

function control(relay) {
  return async () => (socket) => {
    const aborts = new Map();
    return (text) => {
      const { id, method, args, abort } = JSON.parse(text);
      if (abort) return aborts.get(abort).abort();
      if (method === 'call') args[3].signal = aborts.set(id, new AbortController()).get(id).signal;
      relay[method](...args).then(
        (value) => socket.send(JSON.stringify({ id, value })),
        ({ reason, mayHaveActed, message }) =>
          socket.send(JSON.stringify({ id, value: { reason, mayHaveActed, message } })),
      );
    };
  };
}

class HolderModule {}
const useFactory = (server, relay) => {
  server.route({ path: '/peers/:tenant/:name', limits: ROOMY, accept: peers(relay) });
  server.route({ path: '/control', limits: ROOMY, accept: control(relay) });
  server.route({
    path: '/refusing',
    limits: ROOMY,
    accept: () => Promise.reject(new Problem('unauthorized', 'send a token')),
  });
};
Module({ imports: [InfraModule], providers: [{ provide: 'routes', inject: [SocketServer, SocketRelay], useFactory }] })(
  HolderModule,
);

const server = await startServer(readSettings(process.env), [HolderModule]);
process.once('SIGTERM', () => void server.close());
console.log(`listening on ${server.url}`);

import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { freePort } from '../../support/ports.js';
import { findOnPath } from '../../support/programs.js';
import { type Product, startProgram } from '../product.js';

/** What Debian puts on PATH is a wrapper for the system's own server. */
const DEBIAN_SERVER = '/usr/lib/rabbitmq/bin/rabbitmq-server';

/** A server with its default settings, and its data in `folder`. */
export async function startRabbitMq(folder: string): Promise<Product> {
  const server = existsSync(DEBIAN_SERVER) ? DEBIAN_SERVER : findOnPath('rabbitmq-server');
  if (!server) throw new Error('Install rabbitmq-server');
  const [port, mapperPort, clusterPort] = [await freePort(), await freePort(), await freePort()];
  const env = {
    HOME: folder,
    ERL_EPMD_ADDRESS: '127.0.0.1',
    ERL_EPMD_PORT: `${mapperPort}`,
    RABBITMQ_NODENAME: 'bench@localhost',
    RABBITMQ_NODE_IP_ADDRESS: '127.0.0.1',
    RABBITMQ_NODE_PORT: `${port}`,
    RABBITMQ_DIST_PORT: `${clusterPort}`,
    RABBITMQ_MNESIA_BASE: folder,
    RABBITMQ_LOG_BASE: folder,
    RABBITMQ_ENABLED_PLUGINS_FILE: join(folder, 'plugins'),
    // Makes the script become the server, where it would otherwise leave it running when killed.
    RUNNING_UNDER_SYSTEMD: 'true',
  };
  // Left to itself, Erlang starts its port mapper as a daemon, which outlives it.
  const mapper = await startProgram({ name: 'epmd', command: ['epmd'], env, readyAt: () => '' });
  const readyAt = (log: string) => (/completed with \d+ plugins/.test(log) ? `amqp://127.0.0.1:${port}` : undefined);
  const broker = await startProgram({ name: 'RabbitMQ', command: [server], env, readyAt, stopSignal: 'SIGKILL' });
  return { ...broker, stop: () => broker.stop().then(() => mapper.stop()) };
}

import { tmpdir } from 'node:os';
import { freePort, startProcess } from './processes.js';
import { hasProgram } from './programs.js';

export const hasRedis = hasProgram('redis-server');

export interface TestRedis {
  url: string;
  readonly pid: number;
  stop(): Promise<void>;
  kill(): Promise<void>;
  /** Starts it again on the same port, stopping it first if it runs. It keeps nothing on disk, so it is empty. */
  restart(): Promise<void>;
}

export async function startRedis(): Promise<TestRedis> {
  const port = await freePort();
  async function launch() {
    const args = ['--bind', '127.0.0.1', '--port', `${port}`, '--save', '', '--dbfilename', `hookline-${port}.rdb`];
    const started = startProcess('redis-server', args, { cwd: tmpdir() });
    await started.printed(/ready to accept connections/i);
    return started;
  }
  let server = await launch();
  return {
    url: `redis://127.0.0.1:${port}`,
    get pid() {
      return server.pid;
    },
    stop: async () => void (await server.stop()),
    kill: async () => void (await server.kill()),
    async restart() {
      await server.stop();
      server = await launch();
    },
  };
}

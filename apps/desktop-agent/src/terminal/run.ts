import { DesktopAgent } from '../agent.js';
import { serveRequest } from '../control/requests.js';
import { holdControlSocket } from '../control/server.js';
import { findCredentials } from '../setup/credentials.js';
import { localMachine } from '../setup/local-machine.js';
import type { DesktopOptions } from '../setup/options.js';
import { makeStateFolder, stateFolderOf } from '../setup/state-folder.js';
import { say } from './lines.js';
import { narrate } from './narrate.js';

const STOP_SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'];
/** After this, a tool or display that does not let go no longer keeps the process. */
const EXIT_MS = 10_000;

export async function runAgent(options: DesktopOptions): Promise<void> {
  const folder = await makeStateFolder(stateFolderOf(options.stateDir));
  const machine = await localMachine(options, folder);
  const agent = new DesktopAgent(machine);
  const unlock = await holdControlSocket(folder, (request) => serveRequest(agent, request));
  const stop = (): void => {
    agent.removeAllListeners('change').stop();
    setTimeout(() => process.exit(), EXIT_MS).unref();
  };
  try {
    // Before pairing, so that a slip in a source does not use up the code.
    for (const source of options.watch ?? []) await agent.connect(source);
    const credentials = await findCredentials(options, folder, say);
    await agent.survey();
    for (const signal of STOP_SIGNALS) process.on(signal, stop);
    narrate(agent);
    await agent.run(credentials);
  } finally {
    stop();
    unlock();
    await machine.close();
  }
}

import { DesktopAgent } from '../agent.js';
import { serveRequest } from '../control/requests.js';
import { holdControlSocket } from '../control/server.js';
import type { Credentials } from '../link/connection.js';
import type { Machine } from '../machine.js';
import { findCredentials } from '../setup/credentials.js';
import { localMachine } from '../setup/local-machine.js';
import type { DesktopOptions } from '../setup/options.js';
import { makeStateFolder, stateFolderOf } from '../setup/state-folder.js';
import { say } from './lines.js';
import { narrate } from './narrate.js';

const STOP_SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'];
/** This long after a stop, the process exits even if a tool or the display is still holding it open. */
const EXIT_MS = 10_000;

/** A user interface in addition to the terminal, such as the companion. */
export interface Face {
  /** Whether a window is one of its own. Those are treated as denied. */
  owns: Machine['denies'];
  /** Throws an ExitError if it cannot work on this computer. */
  prepare(machine: Machine): Promise<void>;
  open(agent: DesktopAgent, credentials: Credentials, quit: () => void): Promise<void>;
  show(): Promise<void>;
  close(): Promise<void>;
}

export async function runAgent(options: DesktopOptions, face?: Face): Promise<void> {
  const folder = await makeStateFolder(stateFolderOf(options.stateDir));
  const machine = await localMachine(options, folder);
  const agent = new DesktopAgent({ ...machine, denies: (subject) => !!face?.owns(subject) || machine.denies(subject) });
  const unlock = await holdControlSocket(folder, (request) =>
    face && request.command === 'show'
      ? face.show().then(() => ({ status: agent.status() }))
      : serveRequest(agent, request),
  );
  const stop = (): void => {
    agent.removeAllListeners('change').stop();
    setTimeout(() => process.exit(), EXIT_MS).unref();
  };
  try {
    // These come before pairing, so that a typo in a source does not use up the pairing code.
    await face?.prepare(agent.machine);
    for (const source of options.watch ?? []) await agent.connect(source);
    const credentials = await findCredentials(options, folder, say);
    await agent.survey();
    for (const signal of STOP_SIGNALS) process.on(signal, stop);
    narrate(agent);
    const running = agent.run(credentials);
    await Promise.all([running, Promise.race([running, face?.open(agent, credentials, stop)])]);
  } finally {
    stop();
    await face?.close();
    unlock();
    await machine.close();
  }
}

import { DesktopAgent } from '../agent.js';
import { serveRequest } from '../control/requests.js';
import { listenOnControlSocket } from '../control/server.js';
import type { Credentials } from '../link/connection.js';
import type { Machine } from '../machine.js';
import { findCredentials } from '../setup/credentials.js';
import { localMachine } from '../setup/local-machine.js';
import type { DesktopOptions } from '../setup/options.js';
import { makeStateFolder, resolveStateFolder } from '../setup/state-folder.js';
import { logActivity, printLines } from './output.js';

const STOP_SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'];
/** This long after a stop, the process exits even if a tool or the display is still holding it open. */
const EXIT_MS = 10_000;

/** A user interface in addition to the terminal, such as the companion. */
export interface Frontend {
  /** Whether a window is one of its own. Those are treated as denied. */
  owns: Machine['denies'];
  /** Throws a CommandError if it cannot work on this computer. */
  prepare(machine: Machine): Promise<void>;
  open(agent: DesktopAgent, credentials: Credentials, quit: () => void): Promise<void>;
  show(): Promise<void>;
  close(): Promise<void>;
}

export async function runAgent(options: DesktopOptions, frontend?: Frontend): Promise<void> {
  const folder = await makeStateFolder(resolveStateFolder(options.stateDir));
  const machine = await localMachine(options, folder);
  const agent = new DesktopAgent({
    ...machine,
    denies: (subject) => !!frontend?.owns(subject) || machine.denies(subject),
  });
  const unlock = await listenOnControlSocket(folder, (request) =>
    frontend && request.command === 'show'
      ? frontend.show().then(() => ({ status: agent.status() }))
      : serveRequest(agent, request),
  );
  const stop = (): void => {
    agent.removeAllListeners('change').stop();
    setTimeout(() => process.exit(), EXIT_MS).unref();
  };
  try {
    // These come before pairing, so that a typo in a source does not use up the pairing code.
    await frontend?.prepare(agent.machine);
    for (const source of options.watch ?? []) await agent.connect(source);
    const credentials = await findCredentials(options, folder, printLines);
    await agent.refreshTools();
    for (const signal of STOP_SIGNALS) process.on(signal, stop);
    logActivity(agent);
    const running = agent.run(credentials);
    await Promise.all([running, Promise.race([running, frontend?.open(agent, credentials, stop)])]);
  } finally {
    stop();
    await frontend?.close();
    unlock();
    await machine.close();
  }
}

import { messageOf } from '#contracts';
import { findBrowser } from '../browser/find.js';
import { askAgent } from '../control/client.js';
import { AlreadyRunning } from '../control/server.js';
import type { Desktop } from '../native/desktop.js';
import { openDesktop, openPresence } from '../native/open.js';
import type { Presence } from '../native/presence.js';
import { EXIT, Refusal } from '../refusal.js';
import { DEFAULT_HOTKEY, type DesktopOptions } from '../setup/options.js';
import { stateFolderOf } from '../setup/state-folder.js';
import { say } from '../terminal/lines.js';
import { type Face, runAgent } from '../terminal/run.js';
import { Companion, type CompanionParts } from './companion.js';
import { readPageFiles } from './endpoint/page-files.js';
import { readHotkey } from './hotkey.js';
import { TITLE } from './window/app-browser.js';

/** Runs the agent with its companion, or shows the window of the one that is running. */
export async function runCompanion(options: DesktopOptions): Promise<void> {
  try {
    await runAgent(options, companionFace(options));
  } catch (error) {
    if (!(error instanceof AlreadyRunning)) throw error;
    await askAgent(stateFolderOf(options.stateDir), { command: 'show' });
    say('The companion is already running, so its window is shown. It keeps the options that it was started with.');
  }
}

function companionFace(options: DesktopOptions): Face {
  const hotkey = readHotkey(options.hotkey ?? DEFAULT_HOTKEY);
  let found: Pick<CompanionParts, 'desktop' | 'presence' | 'program' | 'files'>;
  let presence: Presence | undefined;
  let ownDesktop: Desktop | undefined;
  let companion: Companion | undefined;
  return {
    // A run that could click or type in the companion's window could approve its own calls.
    owns: ({ title, pid }) => title === TITLE || !!companion?.window.owns(pid),
    async prepare(machine) {
      try {
        // With --devtools, the machine's desktop queries the user's browser whenever it lists windows. That is too slow
        // for frames, so they get a desktop of their own.
        if (machine.browser.devToolsUrl) ownDesktop = await openDesktop();
        const desktop = ownDesktop ?? (await machine.desktop());
        const program = findBrowser(machine.browser.executable, machine.permissions);
        presence = await openPresence();
        found = { desktop, presence, program, files: await readPageFiles() };
      } catch (error) {
        throw cannotStart(error);
      }
    },
    async open(agent, credentials, quit) {
      companion = new Companion({ ...found, agent, credentials, hotkey, quit });
      try {
        await companion.open();
        await companion.window.show();
      } catch (error) {
        throw cannotStart(error);
      }
    },
    // If the companion is still starting, it is about to show the window anyway.
    show: async () => companion?.window.show(),
    async close() {
      await companion?.close();
      await Promise.allSettled([presence?.close(), ownDesktop?.close()]);
    },
  };
}

function cannotStart(error: unknown): Refusal {
  const advice = 'Without --companion, the agent needs neither a display nor a browser';
  return new Refusal(`the companion cannot start: ${messageOf(error)}. ${advice}`, EXIT.unsupported);
}

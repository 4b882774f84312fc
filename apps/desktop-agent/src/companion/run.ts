import { errorMessage } from '#contracts';
import { CommandError, EXIT } from '#contracts/command';
import { findBrowser } from '../browser/find.js';
import { sendToAgent } from '../control/client.js';
import { AlreadyRunningError } from '../control/server.js';
import type { Desktop } from '../native/desktop.js';
import type { NativeUi } from '../native/native-ui.js';
import { openDesktop, openNativeUi } from '../native/open.js';
import { DEFAULT_HOTKEY, type DesktopOptions } from '../setup/options.js';
import { resolveStateFolder } from '../setup/state-folder.js';
import { printLines } from '../terminal/output.js';
import { type Frontend, runAgent } from '../terminal/run.js';
import { Companion, type CompanionParts } from './companion.js';
import { parseHotkey } from './hotkey.js';
import { readPageFiles } from './server/companion-server.js';
import { TITLE } from './window/app-browser.js';

/** Runs the agent with its companion, or shows the window of the one that is running. */
export async function runCompanion(options: DesktopOptions): Promise<void> {
  try {
    await runAgent(options, companionFrontend(options));
  } catch (error) {
    if (!(error instanceof AlreadyRunningError)) throw error;
    await sendToAgent(resolveStateFolder(options.stateDir), { command: 'show' });
    printLines(
      'The companion is already running, so its window is shown. It keeps the options that it was started with.',
    );
  }
}

function companionFrontend(options: DesktopOptions): Frontend {
  const hotkey = parseHotkey(options.hotkey ?? DEFAULT_HOTKEY);
  let found: Pick<CompanionParts, 'desktop' | 'ui' | 'program' | 'files'>;
  let ui: NativeUi | undefined;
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
        ui = await openNativeUi();
        found = { desktop, ui, program, files: await readPageFiles() };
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
      await Promise.allSettled([ui?.close(), ownDesktop?.close()]);
    },
  };
}

function cannotStart(error: unknown): CommandError {
  const advice = 'Without --companion, the agent needs neither a display nor a browser';
  return new CommandError(`the companion cannot start: ${errorMessage(error)}. ${advice}`, EXIT.unsupported);
}

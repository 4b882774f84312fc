import { errorMessage } from '#contracts';
import type { DesktopAgent } from '../agent.js';
import type { Credentials } from '../link/connection.js';
import type { Desktop, NativeWindow } from '../native/desktop.js';
import { HotkeyTakenError, type NativeUi, type Tray } from '../native/native-ui.js';
import { printLines } from '../terminal/output.js';
import { followWindows } from '../windows/follow.js';
import { describeWindow, userWindows } from '../windows/window-list.js';
import type { Hotkey } from './hotkey.js';
import { cssColour, frameColours, Overlays } from './overlays/overlays.js';
import { pickWindow } from './overlays/window-picker.js';
import { CompanionServer, type PageFiles } from './server/companion-server.js';
import { SyntheticInputTracker } from './synthetic-input.js';
import { buildTrayConfig, type TrayActions } from './tray.js';
import type { CompanionAction, CompanionView } from './view.js';
import { CompanionWindow } from './window/companion-window.js';

export interface CompanionParts {
  agent: DesktopAgent;
  credentials: Credentials;
  desktop: Desktop;
  ui: NativeUi;
  /** The path of the browser that shows the window. */
  program: string;
  files: PageFiles;
  hotkey?: Hotkey;
  quit(): void;
}

/**
 * The agent's graphical interface. It keeps the window, the tray icon and the frames in step with the agent's status,
 * and carries out what the user does in them.
 */
export class Companion {
  readonly window: CompanionWindow;
  private readonly server: CompanionServer;
  private readonly overlays: Overlays;
  private readonly closing = new AbortController();
  private readonly notices = new Map<string, string>();
  private readonly syntheticInput = new SyntheticInputTracker();
  private windows: NativeWindow[] = [];
  private colours = new Map<string, number>();
  private isPointing = false;
  private tray?: Tray;
  private tooltip?: string;
  private readonly actions: TrayActions = {
    toggle: () => this.runInBackground('window', this.window.toggle()),
    show: () => this.runInBackground('window', this.window.show()),
    pause: () => this.runInBackground('pause', this.parts.agent.pause()),
    resume: () => this.runInBackground('pause', this.parts.agent.resume()),
    quit: () => this.parts.quit(),
  };

  constructor(private readonly parts: CompanionParts) {
    const { agent, credentials, desktop, ui, program, files } = parts;
    this.server = new CompanionServer({
      files,
      gateway: credentials,
      view: () => this.view(),
      act: (it) => this.act(it),
      mayBeSyntheticInput: () => this.syntheticInput.isRecent(),
    });
    this.window = new CompanionWindow({
      stateFolder: agent.machine.stateFolder,
      desktop,
      ui,
      program,
      createPageUrl: () => this.server.createPageUrl(),
    });
    this.overlays = new Overlays(desktop, ui, { failed: (error) => this.framesFailed(error) });
    agent.on('call', (call) => this.syntheticInput.began(call));
    agent.on('result', (call, result) => this.syntheticInput.ended(call, result));
  }

  async open(): Promise<void> {
    const { agent, ui } = this.parts;
    await this.server.listen();
    await this.registerHotkey();
    const noTray = 'There is no tray to put the icon in. To show the window, start the companion again.';
    this.tray = await ui.addTray(buildTrayConfig(agent.status(), this.actions), (isShown) =>
      this.setNotice('tray', isShown ? undefined : noTray),
    );
    agent.on('change', () => this.refresh());
    this.refresh();
    const fail = (error: Error): void => {
      // With no frames, nothing would show the user what is shared.
      printLines(`The display is gone (${error.message}), so the companion stops`);
      this.parts.quit();
    };
    await followWindows({ machine: agent.machine, signal: this.closing.signal, fail, report() {}, end() {} }, (all) => {
      this.windows = all;
      this.window.trackBounds(all);
      this.server.changed();
    });
  }

  /** The hotkey is not released here: closing the `NativeUi` does that. */
  async close(): Promise<void> {
    this.closing.abort();
    await Promise.allSettled([this.overlays.close(), this.tray?.close(), this.window.close()]);
    this.server.close();
  }

  private async registerHotkey(): Promise<void> {
    const { hotkey, ui } = this.parts;
    if (!hotkey) return;
    await ui.registerHotkey(hotkey.chord, this.actions.toggle).catch((error: unknown) => {
      const why =
        error instanceof HotkeyTakenError ? 'is taken by another program' : `cannot be used (${errorMessage(error)})`;
      this.setNotice('hotkey', `${hotkey.name} ${why}. Choose another key with --hotkey.`);
    });
  }

  private refresh(): void {
    if (this.closing.signal.aborted) return;
    const status = this.parts.agent.status();
    const connected = status.sources.flatMap(({ id }) => /^app:(.+)/.exec(id)?.[1] ?? []);
    this.colours = frameColours(connected, this.colours);
    if (!status.paused) this.setNotice('frames', undefined);
    this.overlays.set(status.paused ? [] : this.colours).catch((error: unknown) => this.framesFailed(error));
    const trayConfig = buildTrayConfig(status, this.actions);
    if (this.tray && trayConfig.tooltip !== this.tooltip)
      this.runInBackground('tray icon', this.tray.update(trayConfig));
    this.tooltip = trayConfig.tooltip;
    this.server.changed();
  }

  /** Pauses sharing, because a window must never be shared without a frame that shows it. */
  private framesFailed(error: unknown): void {
    if (this.closing.signal.aborted || this.parts.agent.status().paused) return;
    this.actions.pause();
    this.setNotice('frames', `The frames cannot be drawn (${errorMessage(error)}), so sharing is paused.`);
  }

  private view(): CompanionView {
    const { agent, credentials, hotkey } = this.parts;
    // Sorted by id, so that rows do not move under the pointer when the focus changes.
    const windows = userWindows(this.windows, agent.machine)
      .map(describeWindow)
      .map(({ id, title, displayName }) => ({ id, title, displayName, colour: cssColour(this.colours.get(id)) }))
      .sort((a, b) => Number(a.id) - Number(b.id));
    return {
      ...agent.status(),
      name: credentials.name,
      windows,
      hotkey: this.notices.has('hotkey') ? undefined : hotkey?.name,
      notices: [...this.notices.values()],
      pointing: this.isPointing,
    };
  }

  private async act(request: CompanionAction): Promise<void> {
    const { agent } = this.parts;
    if ('source' in request) await agent[request.action](request.source);
    else if (request.action === 'point') await this.point();
    // Quit after the response is sent, so that the page sees no failure.
    else if (request.action === 'quit') setImmediate(this.actions.quit);
    else await agent[request.action]();
  }

  private async point(): Promise<void> {
    if (this.isPointing) return;
    const { agent, desktop, ui } = this.parts;
    const eligible = (window: NativeWindow): boolean => userWindows([window], agent.machine).length > 0;
    this.isPointing = true;
    this.server.changed();
    try {
      const chosen = await pickWindow(desktop, ui, { eligible, signal: this.closing.signal });
      if (chosen) await agent.connect(`app:${chosen.id}`);
    } finally {
      this.isPointing = false;
      this.server.changed();
    }
  }

  /** Nothing awaits this work, so a failure is shown as a notice until the same part next succeeds. */
  private runInBackground(part: string, work: Promise<void>): void {
    work.then(
      () => this.setNotice(part, undefined),
      (error: unknown) => this.setNotice(part, `The ${part} failed: ${errorMessage(error)}`),
    );
  }

  private setNotice(part: string, text: string | undefined): void {
    if (this.notices.get(part) === text || this.closing.signal.aborted) return;
    if (text === undefined) this.notices.delete(part);
    else {
      this.notices.set(part, text);
      printLines(text);
    }
    this.server.changed();
  }
}

import { messageOf } from '#contracts';
import type { DesktopAgent } from '../agent.js';
import type { Credentials } from '../link/connection.js';
import type { Desktop, NativeWindow } from '../native/desktop.js';
import { KeyTaken, type Presence, type Tray } from '../native/presence.js';
import { say } from '../terminal/lines.js';
import { followWindows } from '../windows/follow.js';
import { describeWindow, userWindows } from '../windows/window-list.js';
import { Endpoint } from './endpoint/endpoint.js';
import type { PageFiles } from './endpoint/page-files.js';
import { cssColour, frameColours } from './frame-colours.js';
import type { Hotkey } from './hotkey.js';
import { Overlays } from './overlays/index.js';
import { pointAtWindow } from './pointing/index.js';
import { RunInput } from './run-input.js';
import { type TrayActions, trayLook } from './tray/look.js';
import type { CompanionAction, CompanionView } from './view.js';
import { CompanionWindow } from './window/companion-window.js';

export interface CompanionParts {
  agent: DesktopAgent;
  credentials: Credentials;
  desktop: Desktop;
  presence: Presence;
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
  private readonly endpoint: Endpoint;
  private readonly overlays: Overlays;
  private readonly closing = new AbortController();
  private readonly notices = new Map<string, string>();
  private readonly runInput = new RunInput();
  private windows: NativeWindow[] = [];
  private colours = new Map<string, number>();
  private isPointing = false;
  private tray?: Tray;
  private tooltip?: string;
  private readonly actions: TrayActions = {
    toggle: () => this.attempt('window', this.window.toggle()),
    show: () => this.attempt('window', this.window.show()),
    pause: () => this.attempt('pause', this.parts.agent.pause()),
    resume: () => this.attempt('pause', this.parts.agent.resume()),
    quit: () => this.parts.quit(),
  };

  constructor(private readonly parts: CompanionParts) {
    const { agent, credentials, desktop, presence, program, files } = parts;
    this.endpoint = new Endpoint({
      files,
      gateway: credentials,
      view: () => this.view(),
      act: (it) => this.act(it),
      mayBeRun: () => this.runInput.isRecent(),
    });
    this.window = new CompanionWindow({
      stateFolder: agent.machine.stateFolder,
      desktop,
      presence,
      program,
      invite: () => this.endpoint.invite(),
    });
    this.overlays = new Overlays(desktop, presence, { failed: (error) => this.framesFailed(error) });
    agent.on('call', (call) => this.runInput.began(call));
    agent.on('result', (call, result) => this.runInput.ended(call, result));
  }

  async open(): Promise<void> {
    const { agent, presence } = this.parts;
    await this.endpoint.listen();
    await this.holdHotkey();
    const noTray = 'There is no tray to put the icon in. To show the window, start the companion again.';
    this.tray = await presence.addTray(trayLook(agent.status(), this.actions), (isShown) =>
      this.notice('tray', isShown ? undefined : noTray),
    );
    agent.on('change', () => this.refresh());
    this.refresh();
    const fail = (error: Error): void => {
      // With no frames, nothing would show the user what is shared.
      say(`The display is gone (${error.message}), so the companion stops`);
      this.parts.quit();
    };
    await followWindows({ machine: agent.machine, signal: this.closing.signal, fail, report() {}, end() {} }, (all) => {
      this.windows = all;
      this.window.see(all);
      this.endpoint.changed();
    });
  }

  /** The hotkey is not released here: closing the `NativeUi` does that. */
  async close(): Promise<void> {
    this.closing.abort();
    await Promise.allSettled([this.overlays.close(), this.tray?.close(), this.window.close()]);
    this.endpoint.close();
  }

  private async holdHotkey(): Promise<void> {
    const { hotkey, presence } = this.parts;
    if (!hotkey) return;
    await presence.holdKey(hotkey.chord, this.actions.toggle).catch((error: unknown) => {
      const why = error instanceof KeyTaken ? 'is taken by another program' : `cannot be used (${messageOf(error)})`;
      this.notice('hotkey', `${hotkey.name} ${why}. Choose another key with --hotkey.`);
    });
  }

  private refresh(): void {
    if (this.closing.signal.aborted) return;
    const status = this.parts.agent.status();
    const connected = status.sources.flatMap(({ id }) => /^app:(.+)/.exec(id)?.[1] ?? []);
    this.colours = frameColours(connected, this.colours);
    if (!status.paused) this.notice('frames', undefined);
    this.overlays.set(status.paused ? [] : this.colours).catch((error: unknown) => this.framesFailed(error));
    const look = trayLook(status, this.actions);
    if (this.tray && look.tooltip !== this.tooltip) this.attempt('tray icon', this.tray.update(look));
    this.tooltip = look.tooltip;
    this.endpoint.changed();
  }

  /** Pauses sharing, because a window must never be shared without a frame that shows it. */
  private framesFailed(error: unknown): void {
    if (this.closing.signal.aborted || this.parts.agent.status().paused) return;
    this.actions.pause();
    this.notice('frames', `The frames cannot be drawn (${messageOf(error)}), so sharing is paused.`);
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
    const { agent, desktop, presence } = this.parts;
    const eligible = (window: NativeWindow): boolean => userWindows([window], agent.machine).length > 0;
    this.isPointing = true;
    this.endpoint.changed();
    try {
      const chosen = await pointAtWindow(desktop, presence, { eligible, signal: this.closing.signal });
      if (chosen) await agent.connect(`app:${chosen.id}`);
    } finally {
      this.isPointing = false;
      this.endpoint.changed();
    }
  }

  /** Nothing awaits this work, so a failure is shown as a notice until the same part next succeeds. */
  private attempt(part: string, work: Promise<void>): void {
    work.then(
      () => this.notice(part, undefined),
      (error: unknown) => this.notice(part, `The ${part} failed: ${messageOf(error)}`),
    );
  }

  private notice(part: string, text: string | undefined): void {
    if (this.notices.get(part) === text || this.closing.signal.aborted) return;
    if (text === undefined) this.notices.delete(part);
    else {
      this.notices.set(part, text);
      say(text);
    }
    this.endpoint.changed();
  }
}

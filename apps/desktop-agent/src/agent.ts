// The desktop agent runs on a user's computer and connects to the gateway as a device.
//
// It has three parts. `Link` keeps the WebSocket open. `SourceRegistry` watches what the user shares, and its reports
// go out over the link. `CallRunner` runs the tool calls that come in. All permissions are decided on this side, in
// `Machine`, and the gateway cannot widen them.
import { EventEmitter } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import {
  type CallFrame,
  DEVICE_PROTOCOL,
  type DeviceToolGroup,
  type HelloFrame,
  type ResultFrame,
  type SourceReport,
  type WindowContext,
} from '#contracts';
import { version } from '#contracts/command';
import { type AvailableTools, describeTool, findAvailableTools } from './calls/available-tools.js';
import { CallRunner } from './calls/call-runner.js';
import type { Credentials } from './link/connection.js';
import { Link, type LinkStatus } from './link/link.js';
import type { Machine } from './machine.js';
import { SOURCE_KINDS } from './sources/index.js';
import type { SourceKind } from './sources/source.js';
import { SourceRegistry } from './sources/source-registry.js';
import { TOOL_GROUPS } from './tools/index.js';
import { ToolFailure, type ToolGroup } from './tools/tool.js';
import { describeWindow, userWindows } from './windows/window-list.js';

/** How long aborted tools have to finish before their resources are released anyway. */
const ABORT_GRACE_MS = 3000;

export type SourceStatus = Omit<SourceReport, 'data'>;

export interface AgentStatus {
  link: LinkStatus;
  paused: boolean;
  sources: SourceStatus[];
  allowed: DeviceToolGroup[];
  folders: readonly string[];
  /** The credential files that are allowed, or the folders that hold them. */
  credentials?: readonly string[];
  /** The reason for each part that cannot work on this computer. */
  unavailable: Record<string, string>;
}

interface AgentEvents {
  /** The result of `status()` may have changed. */
  change: [];
  /** A source has a new state or new data. */
  source: [report: SourceReport];
  call: [call: CallFrame];
  result: [call: CallFrame, result: ResultFrame];
}

/**
 * The core of the desktop agent. It has no user interface: the terminal, the control socket and the companion call its
 * methods and listen to its events.
 */
export class DesktopAgent extends EventEmitter<AgentEvents> {
  private readonly sources: SourceRegistry;
  private readonly calls: CallRunner;
  private readonly stopping = new AbortController();
  private available: AvailableTools = { groups: [], tools: [], unavailable: {} };
  private linkStatus: LinkStatus = { state: 'connecting' };
  private link?: Link;

  constructor(
    readonly machine: Machine,
    kinds: readonly SourceKind[] = SOURCE_KINDS,
    private readonly groups: readonly ToolGroup[] = TOOL_GROUPS,
  ) {
    super();
    this.calls = new CallRunner(machine);
    this.sources = new SourceRegistry(kinds, machine, (report, previous) => {
      this.link?.flush();
      this.emit('source', report);
      if (report.state !== previous.state || report.error !== previous.error) this.emit('change');
    });
  }

  status(): AgentStatus {
    return {
      link: this.linkStatus,
      paused: this.calls.isPaused,
      sources: this.sources.reports().map(({ id, state, error }) => ({ id, state, error })),
      allowed: this.available.groups,
      folders: this.machine.permissions.folders,
      credentials: this.machine.permissions.credentials,
      unavailable: this.available.unavailable,
    };
  }

  /** Starts sharing a source such as `desktop` or `file:<dir>`. Throws a CommandError if there is no such source. */
  async connect(source: string): Promise<SourceStatus> {
    const { id, state, error } = await this.sources.connect(source);
    this.emit('change');
    return { id, state, error };
  }

  async disconnect(source: string): Promise<string[]> {
    const ids = await this.sources.disconnect(source);
    this.emit('change');
    return ids;
  }

  /** Takes effect at once, and resolves when running tools have ended. */
  async pause(): Promise<void> {
    this.calls.isPaused = true;
    this.sources.pause();
    this.changed();
    await this.release(new ToolFailure('refused', 'the user paused this device during the call'));
  }

  async resume(): Promise<void> {
    this.calls.isPaused = false;
    const resumed = this.sources.resume();
    this.changed();
    await resumed;
  }

  /** The windows that `app:<id>` can name, foreground first. */
  async windows(): Promise<WindowContext[]> {
    return userWindows(await (await this.machine.desktop()).windows(), this.machine).map(describeWindow);
  }

  /** Finds out which tools can work on this computer. This is repeated before each connection attempt. */
  async refreshTools(): Promise<void> {
    this.available = await findAvailableTools(this.groups, this.machine);
    this.calls.tools = this.available.tools;
  }

  /** Stays connected until `stop`, then cleans up. Throws a CommandError if the gateway rejects this device for good. */
  async run(credentials: Credentials): Promise<void> {
    this.link = new Link(credentials, {
      hello: () => this.hello(credentials),
      shared: () => ({ paused: this.calls.isPaused, sources: this.sources.reports() }),
      receive: (frame, answer) => {
        if (frame.type === 'call') void this.call(frame, answer);
        else if (frame.type === 'cancel') this.calls.cancel(frame.callId);
        else void this.release(new ToolFailure('other', 'the run has ended'), frame.runId);
      },
      changed: (status) => {
        this.linkStatus = status;
        if (status.state !== 'online') void this.calls.abort(new ToolFailure('other', 'the link dropped'));
        this.emit('change');
      },
    });
    try {
      await this.link.run(this.stopping.signal);
    } finally {
      this.stop();
      await this.release(new ToolFailure('other', 'the desktop agent stopped'));
    }
  }

  stop(): void {
    this.stopping.abort();
    this.sources.close();
  }

  private async hello({ installationId, name }: Credentials): Promise<HelloFrame> {
    await this.refreshTools();
    const { tools, unavailable } = this.available;
    const program = { protocol: DEVICE_PROTOCOL, platform: process.platform, version: version() };
    return {
      ...program,
      installationId,
      name,
      unavailable,
      tools: tools.map((tool) => describeTool(tool, this.machine)),
    };
  }

  private async call(call: CallFrame, answer: (result: ResultFrame) => void): Promise<void> {
    if (this.calls.isRunning(call.callId)) return;
    this.emit('call', call);
    const result = await this.calls.run(call);
    answer(result);
    this.emit('result', call, result);
  }

  private async release(failure: ToolFailure, runId?: string): Promise<void> {
    await Promise.race([this.calls.abort(failure, runId), sleep(ABORT_GRACE_MS, undefined, { ref: false })]);
    await Promise.allSettled(this.groups.map(async (group) => group.release?.(runId)));
  }

  private changed(): void {
    this.link?.flush();
    this.emit('change');
  }
}

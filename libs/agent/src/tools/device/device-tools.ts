import { Json, type ResultFrame } from '#contracts';
import { type AgentSettings, type RunHost, RunSuspended, type ChainDecision, RunFailure } from '../../host.js';
import { blockedMessage, raiseAndDecide, runStep } from '../../journal.js';
import type { RunProgress, ToolCallSummary } from '../../progress.js';
import { truncateMiddle } from '../../prompt.js';
import { pictureFault } from '../picture.js';
import { InputSchemas } from '../schema/input-schemas.js';
import { offeredSchema } from '../schema/offered-schema.js';
import { Redirect, type Tool, type ToolOutput } from '../tool.js';
import { ToolError, type ToolErrorKind } from '../tool-error.js';
import { DEVICE_USED_STEP, deviceCategoryOf, type DeviceView, type RunDevice } from './device.js';
import { visionInterpreter } from './vision.js';

/** A device stops a call at its timeout and reports its partial output. This gives that report time to arrive. */
const GRACE_MS = 5000;

/** The context and tools that the run's device adds. Stored as a step, so that they do not change on a replay. */
export async function loadDeviceTools(
  host: RunHost,
  agent: AgentSettings,
  others: readonly Tool[],
): Promise<{ context: string[]; tools: Tool[] }> {
  const { device } = host;
  if (!device) return { context: [], tools: [] };
  const isFree = ({ name }: { name: string }): boolean => !others.some((other) => other.name === name);
  const view = await runStep(host, 'device', async (): Promise<DeviceView> => {
    const seen = await device.view();
    if (!seen) throw new RunFailure(`its device ${device.id} has been removed`);
    return { ...seen, offers: seen.offers.filter(isFree) };
  });
  return { context: [view.context].filter(Boolean), tools: await bindDeviceTools(host, agent, device, view) };
}

async function bindDeviceTools(
  host: RunHost,
  agent: AgentSettings,
  device: RunDevice,
  view: DeviceView,
): Promise<Tool[]> {
  if (view.offers.length === 0) return [];
  const schemas = await InputSchemas.load();
  const browsing = view.offers.map(({ name }) => name).filter((name) => deviceCategoryOf(name) === 'browser');
  const browser = new BrowserGuard(host, { deviceId: device.id, deviceName: view.name }, browsing);
  let marking: Promise<unknown> | undefined;
  return view.offers.map(({ name, description, inputSchema, readOnly, timeoutMs }): Tool => {
    const schema = Json.trusted(inputSchema);
    return {
      name,
      description,
      ...offeredSchema(schema),
      category: deviceCategoryOf(name),
      readOnly,
      atMostOnce: true,
      deviceId: device.id,
      timeoutMs: timeoutMs + GRACE_MS,
      check: (input, share) => schemas.checkFairly(schema, input, share),
      checkAvailable: async (id) =>
        (browsing.includes(name) && (await browser.check())) || awaitDevice(host, device, id),
      async run(input, { id, signal, progress, redirects }) {
        await (marking ??= runStep(host, DEVICE_USED_STEP, () => true));
        const result = await device.call({ id, tool: name, input, timeoutMs }, signal);
        return readRedirect(name, input, result, redirects) ?? readDeviceOutput(result, progress);
      },
      interpret: visionInterpreter(host, agent, name),
    };
  });
}

const MIN_PAUSE_MS = 500;
/** Nothing wakes the run when its device reconnects, so this is the most that a call is delayed. */
const MAX_PAUSE_MS = 1000;

/** Suspends the run while its device is offline. Returns the call's error once the wait has timed out. */
async function awaitDevice(host: RunHost, device: RunDevice, call: string): Promise<ToolError | undefined> {
  const presence = await device.presence();
  if (presence === 'online') return undefined;
  if (presence === 'removed') return new ToolError('offline', 'the device has been removed; nothing was sent');
  const waitedMs = Date.now() - (await runStep(host, `${call}:away`, () => Date.now()));
  const leftMs = device.reconnectWaitMs - waitedMs;
  // If the previous call already failed as offline, do not wait all over again.
  if (leftMs <= 0 || host.progress.toolCalls.at(-1)?.error === 'offline')
    return new ToolError('offline', 'the device is offline; nothing was sent');
  throw new RunSuspended({ deviceMs: Math.ceil(Math.min(Math.max(waitedMs / 2, MIN_PAUSE_MS), MAX_PAUSE_MS, leftMs)) });
}

/** As many as a browser follows by itself. */
const MAX_REDIRECTS = 20;

function readDeviceOutput({ output, image, error }: ResultFrame, progress: Readonly<RunProgress>): ToolOutput {
  if (error) throw new ToolError(error.kind, error.message);
  if (!image) return output ?? '';
  const fault = pictureFault(image, progress);
  if (fault) throw new ToolError('refused', `the call ran, but its screenshot cannot be used: ${fault}`);
  const screenshot = `${image.mediaType}, ${Math.ceil(Buffer.byteLength(image.data, 'base64') / 1024)} KiB`;
  const fields = output?.kind === 'object' ? output : Json.of({ output });
  return { output: fields.with('screenshot', Json.of(screenshot)), picture: { ...image } };
}

/** A device's browser stops at a redirect, and says where it leads. */
function readRedirect(tool: string, input: Json, { output }: ResultFrame, redirects: number): Redirect | undefined {
  const url = tool === 'browser_navigate' ? output?.get('redirect') : undefined;
  if (url?.kind !== 'string') return undefined;
  if (redirects === MAX_REDIRECTS) throw new ToolError('refused', `it redirects more than ${MAX_REDIRECTS} times`);
  // The first call has opened the tab.
  return new Redirect(input.with('url', url).without('newTab'));
}

/** Other error kinds say nothing about the browser's health, so they neither count nor reset the count. */
const FAILURES: readonly ToolErrorKind[] = ['timeout', 'busy', 'other'];
const MAX_CAUSE_LENGTH = 500;

/** Decides whether a run may use its browser, from stored steps alone, so that a resumed run decides the same. */
class BrowserGuard {
  /** Parallel calls share one `sandbox.create` event. */
  private opening?: Promise<ChainDecision>;

  constructor(
    private readonly host: RunHost,
    private readonly device: { deviceId: string; deviceName: string },
    private readonly toolNames: readonly string[],
  ) {}

  async check(): Promise<ToolError | undefined> {
    const causes = this.failuresInARow()?.map(
      ({ name, output }) => `${name}: ${truncateMiddle(output, MAX_CAUSE_LENGTH)}`,
    );
    if (causes) {
      const advice = 'Go on without it, and tell the user why';
      return new ToolError(
        'refused',
        `this run has stopped using the browser, which failed twice in a row (${causes.join('; ')}). ${advice}`,
      );
    }
    this.opening ??= raiseAndDecide(
      this.host,
      'sandbox',
      'sandbox.create',
      Json.of({ kind: 'browser', ...this.device }),
    );
    const decision = await this.opening;
    return decision.verdict === 'block'
      ? new ToolError('blocked', blockedMessage("this run's browser", decision))
      : undefined;
  }

  private failuresInARow(): ToolCallSummary[] | undefined {
    const calls = this.host.progress.toolCalls.filter(
      ({ name, error }) => this.toolNames.includes(name) && (error === null || FAILURES.includes(error)),
    );
    const first = calls.findIndex(({ error }, index) => error && calls[index + 1]?.error);
    return first < 0 ? undefined : calls.slice(first, first + 2);
  }
}

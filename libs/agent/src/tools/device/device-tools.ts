import { Json } from '#contracts';
import { type AgentSettings, type Host, RunFailure } from '../../host.js';
import { runStep } from '../../steps.js';
import { InputSchemas } from '../schema/input-schemas.js';
import { offeredSchema } from '../schema/offered-schema.js';
import type { Tool } from '../tool.js';
import { BrowserGuard } from './browser-guard.js';
import { DEVICE_USED, deviceCategoryOf, type DeviceView, type RunDevice } from './device.js';
import { awaitDevice } from './presence.js';
import { readDeviceOutput, readRedirect } from './result.js';
import { visionInterpreter } from './vision.js';

/** A device stops a call at its timeout and reports its partial output. This gives that report time to arrive. */
const GRACE_MS = 5000;

/** The context and tools that the run's device adds. Stored as a step, so that they do not change on a replay. */
export async function loadDeviceTools(
  host: Host,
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

async function bindDeviceTools(host: Host, agent: AgentSettings, device: RunDevice, view: DeviceView): Promise<Tool[]> {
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
      check: (input) => schemas.check(schema, input),
      checkAvailable: async (id) =>
        (browsing.includes(name) && (await browser.check())) || awaitDevice(host, device, id),
      async run(input, { id, signal, progress, redirects }) {
        await (marking ??= runStep(host, DEVICE_USED, () => true));
        const result = await device.call({ id, tool: name, input, timeoutMs }, signal);
        return readRedirect(name, input, result, redirects) ?? readDeviceOutput(result, progress);
      },
      interpret: visionInterpreter(host, agent, name),
    };
  });
}

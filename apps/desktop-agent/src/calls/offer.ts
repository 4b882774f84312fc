import { type DeviceToolGroup, Json, messageOf, schemaOf, type ToolOffer } from '#contracts';
import { fitText } from '../fit.js';
import type { Machine } from '../machine.js';
import type { DeviceTool, ToolGroup } from '../tools/tool.js';

const DEFAULT_TIMEOUT_MS = 30_000;
const MAX_DESCRIPTION = 4000;
const MAX_REASON = 500;

/** The tools that the user allows and that can work on this computer. */
export interface Offer {
  groups: DeviceToolGroup[];
  tools: DeviceTool[];
  /** Why an allowed group cannot work, by its name. The key `windows` is for the window system. */
  unavailable: Record<string, string>;
}

export async function findOffer(groups: readonly ToolGroup[], machine: Machine): Promise<Offer> {
  const offer: Offer = { groups: [], tools: [], unavailable: {} };
  const noWindows = await machine.desktop().then(() => undefined, messageOf);
  if (noWindows) offer.unavailable.windows = fitText(noWindows, MAX_REASON);
  for (const group of groups.filter((each) => each.isAllowed(machine))) {
    const obstacle = await group.obstacle?.(machine).catch(messageOf);
    if (obstacle) offer.unavailable[group.name] = fitText(obstacle, MAX_REASON);
    else {
      offer.groups.push(group.name);
      offer.tools.push(...group.tools);
    }
  }
  return offer;
}

export function describeTool(tool: DeviceTool, machine: Machine): ToolOffer {
  const { name, description, input, readOnly } = tool;
  return {
    name,
    description: fitText(typeof description === 'string' ? description : description(machine), MAX_DESCRIPTION),
    inputSchema: Json.of(schemaOf(input, { closed: true })),
    readOnly,
    timeoutMs: timeoutOf(tool),
  };
}

export function timeoutOf(tool: DeviceTool): number {
  return tool.timeoutMs ?? DEFAULT_TIMEOUT_MS;
}

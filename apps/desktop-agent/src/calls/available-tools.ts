import { type DeviceToolGroup, Json, errorMessage, toJsonSchema, type ToolOffer } from '#contracts';
import type { Machine } from '../machine.js';
import { whyDesktopIsUnavailable } from '../tools/desktop/access.js';
import type { DeviceTool, ToolGroup } from '../tools/tool.js';
import { truncateText } from '../truncate.js';

const DEFAULT_TIMEOUT_MS = 30_000;
const MAX_DESCRIPTION = 4000;
const MAX_REASON = 500;

/** The tools that the user allows and that can work on this computer. */
export interface AvailableTools {
  groups: DeviceToolGroup[];
  tools: DeviceTool[];
  /** Why an allowed group cannot work, by its name. The key `windows` is for the window system. */
  unavailable: Record<string, string>;
}

export async function findAvailableTools(groups: readonly ToolGroup[], machine: Machine): Promise<AvailableTools> {
  const available: AvailableTools = { groups: [], tools: [], unavailable: {} };
  const noWindows = await whyDesktopIsUnavailable(machine);
  if (noWindows) available.unavailable.windows = truncateText(noWindows, MAX_REASON);
  for (const group of groups.filter((each) => each.isAllowed(machine))) {
    const reason = await group.whyUnavailable?.(machine).catch(errorMessage);
    if (reason) available.unavailable[group.name] = truncateText(reason, MAX_REASON);
    else {
      available.groups.push(group.name);
      available.tools.push(...group.tools);
    }
  }
  return available;
}

export function describeTool(tool: DeviceTool, machine: Machine): ToolOffer {
  const { name, description, input, readOnly } = tool;
  return {
    name,
    description: truncateText(typeof description === 'string' ? description : description(machine), MAX_DESCRIPTION),
    inputSchema: Json.of(toJsonSchema(input, { closed: true })),
    readOnly,
    timeoutMs: timeoutOf(tool),
  };
}

export function timeoutOf(tool: DeviceTool): number {
  return tool.timeoutMs ?? DEFAULT_TIMEOUT_MS;
}

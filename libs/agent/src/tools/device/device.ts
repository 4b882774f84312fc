import { DEVICE_TOOL_GROUPS, type DeviceToolGroup, type Json, type ResultFrame, type ToolOffer } from '#contracts';
import { InputSchemas } from '../schema/input-schemas.js';
import { isToolListed, type ToolCategory } from '../tool.js';

/** A marker step: a call may have been sent to the device, so it must be told when the run ends. */
export const DEVICE_USED_STEP = 'device:used';

/** A tool as its device announced it. It is stored, so it is plain JSON. */
export interface DeviceOffer {
  name: string;
  description: string;
  /** JSON text. */
  inputSchema: string;
  readOnly: boolean;
  timeoutMs: number;
}

export interface DeviceView {
  name: string;
  /** The context that the device shares, as text for the model. */
  context: string;
  offers: DeviceOffer[];
}

export interface DeviceCall {
  /** Unique within the run. */
  id: string;
  tool: string;
  input: Json;
  timeoutMs: number;
}

/** The device that a run targets. */
export interface RunDevice {
  id: string;
  /** How long a call waits for an offline device to reconnect. */
  reconnectWaitMs: number;
  /** Its current state, with only the tools that the agent lists. Undefined if it has been removed. */
  view(): Promise<DeviceView | undefined>;
  presence(): Promise<'online' | 'offline' | 'removed'>;
  /** Throws a ToolError, with `hadNoEffect` only if nothing was sent. */
  call(call: DeviceCall, signal: AbortSignal): Promise<ResultFrame>;
}

function deviceGroupOf(name: string): DeviceToolGroup | undefined {
  // Two underscores in a row mark the tools of MCP servers.
  if (!/^[\w-]+$/.test(name) || name.includes('__')) return undefined;
  return DEVICE_TOOL_GROUPS.find((group) => name.startsWith(`${group}_`));
}

export function deviceCategoryOf(name: string): ToolCategory {
  return deviceGroupOf(name) === 'browser' ? 'browser' : 'local';
}

/** Whether an entry of an agent's `tools` is meant for devices, which may connect only later. */
export function mayListDeviceTools(pattern: string): boolean {
  return DEVICE_TOOL_GROUPS.some((group) => new RegExp(`^${group}(?:_(?!_)|\\*)`).test(pattern));
}

/** The offered tools that match the patterns, without duplicates or any with an invalid name or schema. */
export async function usableOffers(offers: readonly ToolOffer[], patterns: readonly string[]): Promise<DeviceOffer[]> {
  const usable = new Map<string, DeviceOffer>();
  for (const { name, description, inputSchema: schema, readOnly, timeoutMs } of offers) {
    if (usable.has(name) || !deviceGroupOf(name) || !isToolListed(name, patterns)) continue;
    if ((schema.get('type')?.value ?? 'object') !== 'object') continue;
    if (await (await InputSchemas.load()).schemaErrorFairly(schema)) continue;
    usable.set(name, { name, description, inputSchema: schema.text, readOnly, timeoutMs });
  }
  return [...usable.values()];
}

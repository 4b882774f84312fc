import type { DeviceFailureKind, DeviceToolGroup, ResultImage, Shape } from '#contracts';
import type { Machine } from '../machine.js';

export interface Call {
  machine: Machine;
  runId: string;
  /** Aborts at the timeout, on a cancellation, and when the link drops. */
  signal: AbortSignal;
}

export interface Result {
  output: string | object;
  image?: ResultImage;
}

export interface DeviceTool<Input extends object = object> {
  name: `${DeviceToolGroup}_${string}`;
  description: string | ((machine: Machine) => string);
  input: Shape<Input>;
  readOnly: boolean;
  timeoutMs?: number;
  /** Throws a ToolFailure. */
  run(input: Input, call: Call): Promise<Result>;
}

/** Tools that are allowed together. */
export interface ToolGroup {
  name: DeviceToolGroup;
  tools: readonly DeviceTool[];
  isAllowed(machine: Machine): boolean;
  /** Why it cannot work on this computer, if it cannot. An error that it throws counts as the reason. */
  whyUnavailable?(machine: Machine): Promise<string | undefined>;
  /** Frees its resources for one run, or for all runs if no id is given. */
  release?(runId?: string): Promise<void>;
}

export class NoInput {}

export function defineTool<Input extends object>(tool: DeviceTool<Input>): DeviceTool<Input> {
  return tool;
}

/** A tool's failure. Its message is shown to the model. */
export class ToolFailure extends Error {
  constructor(
    readonly kind: DeviceFailureKind,
    message: string,
  ) {
    super(message);
  }
}

import { Json } from '../json/json.js';
import { invalidField } from '../problem.js';
import { Exact, Flag, Integer, item, List, Nested, OneOf, Text, TextMap } from '../schema/decorators.js';
import { parseShape } from '../schema/parse.js';
import type { Shape } from '../schema/rule.js';
import { SOURCE_STATES, type SourceState } from './context.js';

export const DEVICE_PROTOCOL = 1;

export const DEVICE_LIMITS = {
  frameBytes: 8 * 1024 * 1024,
  /** Of one source's data. */
  contextBytes: 64 * 1024,
  framesPerSecond: 50,
  sources: 32,
  tools: 64,
  callsAtOnce: 16,
} as const;

/** Each is off until the device allows it. A tool's name starts with its group and "_". */
export const DEVICE_TOOL_GROUPS = ['file', 'shell', 'browser', 'desktop', 'vision', 'editor'] as const;
export type DeviceToolGroup = (typeof DEVICE_TOOL_GROUPS)[number];

export const DEVICE_FAILURES = ['timeout', 'busy', 'other', 'not_found', 'invalid_input', 'refused'] as const;
export type DeviceFailureKind = (typeof DEVICE_FAILURES)[number];

export class ToolOffer {
  @Text({ description: 'Its group, "_" and a name of its own, such as `file_read`.', min: 1, max: 64 })
  name!: string;

  @Text({ description: 'For the model.', max: 4000 })
  description!: string;

  @Exact({ description: 'The JSON Schema of its input.', kind: 'object' })
  inputSchema!: Json;

  @Flag({ description: 'It changes nothing.' })
  readOnly!: boolean;

  @Integer({ description: 'The longest that a call may take.', min: 1, max: 3_600_000 })
  timeoutMs!: number;
}

export class SourceReport {
  @Text({
    description: 'Its kind, then ":" and its target if it has one: `desktop`, `file:/notes`.',
    min: 1,
    max: 1024,
  })
  id!: string;

  @OneOf({ description: 'A source that is `disconnected` is forgotten.', values: SOURCE_STATES })
  state!: SourceState;

  @Text({ description: 'Why it is in the state `error`.', max: 1000, optional: true })
  error?: string;

  @Exact({ description: 'All that it sees now, while it is `connected`.', kind: 'object', optional: true })
  data?: Json;
}

export class HelloFrame {
  @Integer({ description: 'The version of the protocol that the device speaks.', min: 1, max: 1000 })
  protocol!: number;

  @Text({ description: 'Made once and kept. With the key, it makes this the same device each time.', min: 8, max: 128 })
  installationId!: string;

  @Text({ description: 'What people call it.', min: 1, max: 200, trim: true })
  name!: string;

  @Text({ description: 'Such as `linux` or `win32`.', min: 1, max: 32 })
  platform!: string;

  @Text({ description: 'Of the program.', min: 1, max: 64 })
  version!: string;

  @List({ description: 'What its user allows.', of: item.nested(() => ToolOffer), max: DEVICE_LIMITS.tools })
  tools!: ToolOffer[];

  @TextMap({ description: 'Why each part that cannot work here cannot.', maxEntries: 32, maxLength: 500 })
  unavailable!: Record<string, string>;
}

export class SnapshotFrame {
  @List({
    description: 'Every source; any other is disconnected.',
    of: item.nested(() => SourceReport),
    max: DEVICE_LIMITS.sources,
  })
  sources!: SourceReport[];

  @Flag({ description: 'The user has paused sharing and tools.', default: false })
  paused?: boolean;
}

export class ResultImage {
  @OneOf({ description: 'Its format.', values: ['image/png', 'image/jpeg'] })
  mediaType!: 'image/png' | 'image/jpeg';

  @Text({ description: 'In base64.', min: 1, max: DEVICE_LIMITS.frameBytes })
  data!: string;
}

export class ResultError {
  @OneOf({ description: 'What kind of failure it is.', values: DEVICE_FAILURES })
  kind!: DeviceFailureKind;

  @Text({ description: 'For the model.', max: 4000, anyCharacter: true })
  message!: string;
}

export class ResultFrame {
  @Text({ description: 'That of the call.', min: 1, max: 200 })
  callId!: string;

  @Exact({ description: 'Text, or any JSON.', optional: true })
  output?: Json;

  @Nested({ description: 'A screenshot.', shape: () => ResultImage, optional: true })
  image?: ResultImage;

  @Nested({ description: 'In place of the output.', shape: () => ResultError, optional: true })
  error?: ResultError;
}

export class WelcomeFrame {
  @Integer({ description: 'The version in use.', min: 1, max: 1000 })
  protocol!: number;

  @Text({ description: 'What a run names in `deviceId`.', min: 1, max: 64 })
  deviceId!: string;

  @Integer({ description: 'How often the gateway pings.', min: 1, max: 3_600_000 })
  heartbeatMs!: number;
}

export class ReleaseFrame {
  @Text({ description: 'The run. Once it is released, its browser closes.', min: 1, max: 64 })
  runId!: string;
}

export class CancelFrame {
  @Text({ description: 'A device runs each call once, however often it comes.', min: 1, max: 200 })
  callId!: string;
}

export class CallFrame extends CancelFrame {
  @Text({ description: 'The run that calls.', min: 1, max: 64 })
  runId!: string;

  @Text({ description: 'One that the device offered.', min: 1, max: 64 })
  tool!: string;

  @Exact({ description: 'Its arguments.', kind: 'object' })
  input!: Json;

  @Integer({ description: 'The device stops the call after this long.', min: 1, max: 3_600_000 })
  timeoutMs!: number;
}

/** A frame is one JSON object: `type`, which is a key here, and the fields of that shape. */
export const DEVICE_FRAMES = { hello: HelloFrame, snapshot: SnapshotFrame, source: SourceReport, result: ResultFrame };
export const GATEWAY_FRAMES = { welcome: WelcomeFrame, call: CallFrame, cancel: CancelFrame, release: ReleaseFrame };

/** A device does not dial again after `revoked`, `replaced` or `unsupported`. */
export const DEVICE_CLOSE_CODES = {
  replaced: 4000,
  invalid: 4400,
  revoked: 4401,
  unsupported: 4426,
  tooFast: 4429,
} as const;

const MAX_DEPTH = 64;

type Shapes = Record<string, Shape<object>>;
type FrameOf<Of extends Shapes> = {
  [Type in keyof Of]: { type: Type } & (Of[Type] extends Shape<infer Fields> ? Fields : never);
}[keyof Of];

export type GatewayFrame = FrameOf<typeof GATEWAY_FRAMES>;

/** Throws a Problem. Newer peers may add to the protocol: unknown fields are skipped, and an unknown type is undefined. */
export function readFrame<Of extends Shapes>(shapes: Of, text: string | Uint8Array): FrameOf<Of> | undefined {
  const frame = Json.parse(text, MAX_DEPTH);
  const type = frame.get('type')?.value;
  if (typeof type !== 'string') throw invalidField('type', 'a frame must be a JSON object with a "type"');
  if (!Object.hasOwn(shapes, type)) return undefined;
  return {
    ...parseShape(shapes[type] as Shape<object>, frame.without('type'), { lenient: true }),
    type,
  } as FrameOf<Of>;
}

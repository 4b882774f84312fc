import { Json } from '../json/json.js';
import { invalidField } from '../problem.js';
import { parseShape } from '../schema/parse.js';
import type { Shape } from '../schema/rule.js';
import type { GATEWAY_FRAMES } from './frames.js';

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

import { stringifyExact } from '../api/exact.js';
import { type Draft, draftOf, type Drafts, type Faults, valueOf } from './drafts.js';
import { type Components, configOf, type Member, membersOf } from './shapes.js';

/** A field of the request, or of its `config`. */
export interface Slot extends Member {
  /** `name`, or `config.url`. */
  path: string;
  inConfig: boolean;
  /** Its draft before any edit. */
  start: Draft;
}

type Values = Record<string, unknown>;

const EMPTY: Values = { list: [], objects: [], map: {}, json: {}, text: '' };

/** The fields of a schema, with those of the kind's `config` in place of it. */
export function slotsOf(components: Components, name: string, start: object, kind: string): Slot[] {
  const schema = components[name] ?? {};
  const slot = (member: Member, holder: object, inConfig: boolean): Slot => ({
    ...member,
    path: inConfig ? `config.${member.name}` : member.name,
    inConfig,
    start: draftOf(member.shape, holder, member.name),
  });
  const given = start as { kind?: string; config?: object };
  const config = ((given.kind ?? kind) === kind && given.config) || {};
  return membersOf(schema, components).flatMap((member) =>
    member.name === 'config' && schema.properties?.config?.anyOf
      ? membersOf(configOf(schema, kind), components).map((each) => slot(each, config, true))
      : slot(member, start, false),
  );
}

export interface Request {
  body: Values;
  faults: Faults;
}

/** All that is filled in. */
export function creation(slots: Slot[], edits: Drafts): Request {
  const request: Request = { body: slots.some(({ inConfig }) => inConfig) ? { config: {} } : {}, faults: {} };
  for (const slot of slots)
    put(request, slot, valueOf(slot, edits[slot.path] ?? slot.start, slot.path, request.faults));
  return request;
}

/** Only what differs from the start. `canUnset`: the route takes `unset`, for a field in which null is a value. */
export function change(slots: Slot[], edits: Drafts, canUnset = false): Request {
  const request: Request = { body: {}, faults: {} };
  const { body, faults } = request;
  for (const slot of slots) {
    const { path, name, inConfig, nullable } = slot;
    if (edits[path] === undefined) continue;
    const value = valueOf(slot, edits[path], path, faults);
    if (faults[path] || stringifyExact(value) === stringifyExact(valueOf(slot, slot.start, path, {}))) continue;
    if (value !== undefined) put(request, slot, value);
    else if (inConfig && nullable && canUnset) body.unset = [...((body.unset ?? []) as string[]), name];
    else if (inConfig || nullable || slot.shape.type === 'secret') put(request, slot, null);
    else if (cleared(slot) !== undefined) put(request, slot, cleared(slot));
    else faults[path] = 'This cannot be empty once it is set.';
  }
  return request;
}

/** What stands for nothing in a field that refuses null. */
function cleared({ usual, shape }: Slot): unknown {
  return usual ?? EMPTY[shape.type];
}

function put({ body }: Request, { name, inConfig }: Slot, value: unknown): void {
  if (value === undefined) return;
  if (inConfig) body.config = { ...(body.config as Values), [name]: value };
  else body[name] = value;
}

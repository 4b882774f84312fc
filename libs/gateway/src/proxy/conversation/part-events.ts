// Which events a part of a conversation raises, and how the hooks' changes are read back from them.

import { bareToolName, Json, textOfContent } from '#contracts';
import { WITHHELD } from '#hooks';
import { ANSWER_TYPES, type Part, type PartKind } from '#proxy';
import type { GateStep } from '../../events/index.js';
import { USER_TEXT_TYPES } from '../../tenancy/index.js';

interface PartEvents {
  /** In the order in which they are raised. */
  types: readonly string[];
  /** The field of their data that holds the part's value. */
  field: string;
  role?: string;
}

export const PART_EVENTS: Record<PartKind, PartEvents> = {
  system: { types: USER_TEXT_TYPES, field: 'content', role: 'user' },
  user: { types: USER_TEXT_TYPES, field: 'content', role: 'user' },
  answer: { types: ANSWER_TYPES, field: 'content', role: 'assistant' },
  thinking: { types: ['agent.think'], field: 'content' },
  call: { types: ['tool.pre_execute'], field: 'toolInput' },
  result: { types: ['tool.post_execute'], field: 'toolOutput' },
};

/** What a result's event says of the call that it answers. */
export type CallFacts = Pick<Part, 'toolName' | 'value'>;

export function dataOf(part: Part, call?: CallFacts): Json {
  const { kind, value, callId: toolCallId, isError = false } = part;
  if (kind !== 'call' && kind !== 'result') return Json.of({ role: PART_EVENTS[kind].role, content: value });
  const toolName = call?.toolName ?? part.toolName ?? '';
  const tool = { toolName, tool: { name: bareToolName(toolName) }, toolCallId };
  if (kind === 'call') return Json.of({ ...tool, toolInput: value });
  return Json.of({ ...tool, toolInput: call?.value, toolOutput: value, isError });
}

/** `options` hold for every stage. */
export function stepOf(part: Part, call?: CallFacts, options?: Partial<GateStep>): GateStep {
  const [type, nextType] = PART_EVENTS[part.kind].types as [string, string?];
  const data = dataOf(part, call);
  if (!nextType) return { ...options, type, data };
  return { ...options, type, data, next: (changed): GateStep => ({ ...options, type: nextType, data: changed }) };
}

/** The part's value as hooks left it in this data: its own object if they did not change it. */
export function valueIn(data: Json, { kind, value }: Part): Json {
  const changed = data.get(PART_EVENTS[kind].field);
  if (changed?.text === value.text) return value;
  // A field that a hook removed counts as emptied.
  if (!changed || changed.kind === 'null') return emptyValue(kind);
  const isText = kind === 'answer' || kind === 'thinking';
  return isText && value.kind === 'string' ? Json.of(textOfContent(changed.value) ?? '') : changed;
}

function emptyValue(kind: PartKind): Json {
  return kind === 'call' ? Json.EMPTY_OBJECT : Json.of('');
}

/** What the model gets for a user's message whose start is blocked. */
export function withStartWithheld(rest: Json): Json {
  return Json.of([{ type: 'text', text: WITHHELD }, ...(rest.items() ?? [{ type: 'text', text: rest }])]);
}

/** What the model gets in place of a part that is blocked. */
export function withheldValue(kind: PartKind, reason: string): Json {
  if (kind === 'call') return Json.EMPTY_OBJECT;
  return Json.of(kind === 'result' ? `The tool's result was withheld: ${reason}` : WITHHELD);
}

import { type HookEvent, Json, type Verdict, VERDICTS } from '#contracts';
import type { JsonSchema } from '#llm';
import { HookFailure } from '../../outcome.js';

/** The format that the model's answer must have. */
export interface AnswerFormat {
  rules: string;
  schema: JsonSchema;
}

const TEXT_OR_NULL = { anyOf: [{ type: 'string' }, { type: 'null' }] };

// The reason comes first, so that the model has given its grounds by the time it chooses.
const SCHEMA = {
  type: 'object',
  properties: {
    reason: { type: 'string' },
    verdict: { type: 'string', enum: VERDICTS },
    rewrite: TEXT_OR_NULL,
    reply: TEXT_OR_NULL,
  },
  required: ['reason', 'verdict', 'rewrite', 'reply'],
  additionalProperties: false,
};

type Target = 'content' | 'toolInput' | 'toolOutput' | undefined;

/** The field of the data that a rewrite replaces. Undefined: all of it. */
function rewriteTarget({ type, data }: HookEvent): Target {
  if (type === 'tool.post_execute') return 'toolOutput';
  if (type === 'tool.pre_execute' || type === 'permission.request') return 'toolInput';
  return data.get('content') ? 'content' : undefined;
}

export function verdictFormat(event: HookEvent): AnswerFormat {
  const target = rewriteTarget(event);
  const rules = [
    'Judge the event by the instructions above. Answer with one JSON object:',
    '"reason": why, in one sentence.',
    '"verdict": "allow" to let it go ahead, "block" to stop it, "ask" to have a person decide, ' +
      'or "mute" to record it without replying.',
    `"rewrite": null, unless the instructions call for a change; then the whole new value of ${target ? `data.${target}` : 'data'}, ` +
      'as plain text if it is text and otherwise as JSON in a string.',
    '"reply": null, unless the instructions call for a reply to the user; then its text.',
  ];
  return { rules: rules.join('\n'), schema: SCHEMA };
}

/** Turns what a model said into a hook's answer. Other fields pass through, for the chain to use or refuse. */
export function toHookAnswer(modelAnswer: Json, event: HookEvent, maxDepth: number): Json {
  const members = modelAnswer.members();
  if (!members) throw new HookFailure(`the model's answer must be a JSON object, not ${modelAnswer.kind}`);
  // Models fill in every field, so null and "" mean nothing to say, and must not clear a reply.
  const given = new Map([...members].filter(([, { text }]) => text !== 'null' && text !== '""'));
  const verdict = readVerdict(given);
  const [rewrite, reply] = [given.get('rewrite'), given.get('reply')];
  for (const field of ['ok', 'block', 'rewrite']) given.delete(field);
  given.set('verdict', Json.of(verdict));
  if (reply?.kind === 'string') given.set('reply', Json.of({ text: reply, source: 'ai' }));
  if (rewrite)
    given.set('data', applyRewrite(given.get('data') ?? event.data, rewriteTarget(event), rewrite, maxDepth));
  return Json.of(Object.fromEntries(given));
}

/** The model may use `verdict`, `ok` or `block`. If they disagree, the strictest wins. */
function readVerdict(given: Map<string, Json>): Verdict {
  const [verdict, ok, block] = ['verdict', 'ok', 'block'].map((field) => given.get(field)?.value);
  const named = VERDICTS.find((known) => typeof verdict === 'string' && known === verdict.trim().toLowerCase());
  if (verdict !== undefined && !named) {
    throw new HookFailure(`the model's verdict must be one of ${VERDICTS.join(', ')}`);
  }
  const flags = [ok, block].filter((flag) => flag !== undefined);
  if (flags.some((flag) => typeof flag !== 'boolean')) {
    throw new HookFailure(`"ok" and "block" in the model's answer must be true or false`);
  }
  if (!named && flags.length === 0) throw new HookFailure("the model's answer has no verdict");
  return ok === false || block === true ? 'block' : (named ?? 'allow');
}

function applyRewrite(data: Json, target: Target, rewrite: Json, maxDepth: number): Json {
  if (!target) return coerceRewrite(data, rewrite, maxDepth);
  if (data.kind !== 'object')
    throw new HookFailure("the model's answer has both a rewrite and data that it cannot go into");
  const current = data.get(target);
  if (target !== 'content' || current?.kind === 'object')
    return data.with(target, coerceRewrite(current, rewrite, maxDepth));
  if (rewrite.kind === 'object') return data.merge(rewrite);
  const parts = current?.items();
  return data.with(target, parts && rewrite.kind === 'string' ? withText(parts, rewrite, maxDepth) : rewrite);
}

/** New text for a list of parts replaces its text, and leaves its images and files. */
function withText(parts: Json[], rewrite: Json, maxDepth: number): Json {
  const list = parseRewrite(rewrite, maxDepth);
  if (list?.kind === 'array') return list;
  const others = parts.filter((part) => part.kind !== 'string' && !part.get('text'));
  return Json.of([{ type: 'text', text: rewrite }, ...others]);
}

/** A schema cannot ask for any JSON, so whatever is not text comes as JSON in a string. */
function coerceRewrite(current: Json | undefined, rewrite: Json, maxDepth: number): Json {
  if (rewrite.kind !== 'string' || current?.kind === 'string') return rewrite;
  const value = parseRewrite(rewrite, maxDepth);
  if (!current || current.kind === 'null') return value ?? rewrite;
  if (value?.kind === current.kind) return value;
  throw new HookFailure(`the model's rewrite must be a JSON ${current.kind}, as the value that it replaces is`);
}

function parseRewrite(text: Json, maxDepth: number): Json | undefined {
  // It goes two levels down in the event.
  return Json.tryParse(text.value as string, maxDepth - 2);
}

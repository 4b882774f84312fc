// LiteLLM takes a changed request in one of two forms. New `texts` replace the old ones in place, but reach only some of
// the request. New `structured_messages` reach all of the conversation, but for Anthropic's Messages LiteLLM then builds
// the request anew from them, and loses what chat completions have no place for. So texts are used whenever they suffice.

import { Json } from '#contracts';
import { stringAt } from '#proxy';

/** How the changes to a conversation can be given to LiteLLM. */
export interface RewritePlan {
  /** LiteLLM's texts, with the changes that have a place among them. */
  texts: string[];
  /** The places of those that are no message's text, so that hooks have not seen them as they are. */
  strays: number[];
  /** Set if `texts` lacks some of the changes. */
  messages?: Json[];
  /** The messages' texts that were changed, as they came. */
  changed: string[];
}

const BLANK = Json.of('');

/** `judged` has a message for each of `originals`. */
export function planRewrite(
  texts: readonly string[],
  originals: readonly Json[],
  judged: readonly Json[],
): RewritePlan {
  /** What became of each text, for each time that the conversation has it. */
  const byText = new Map<string, string[]>();
  const changed: string[] = [];
  let isOnlyText = true;
  for (const [index, original] of originals.entries()) {
    const message = judged[index] as Json;
    const isSame = message.text === original.text;
    const hasSameShape = isSame || withoutTexts(message).equals(withoutTexts(original));
    isOnlyText &&= hasSameShape;
    const after = textsOf(message);
    for (const [at, before] of textsOf(original).entries()) {
      if (after[at] !== before) changed.push(before);
      if (!byText.has(before)) byText.set(before, []);
      byText.get(before)?.push(after[at] ?? '');
    }
  }
  const used = new Map<string, number>();
  const strays: number[] = [];
  const rewritten = texts.map((text, index) => {
    const count = used.get(text) ?? 0;
    const after = byText.get(text)?.[count];
    if (after === undefined) strays.push(index);
    else used.set(text, count + 1);
    return after ?? text;
  });
  // If LiteLLM listed only some of several equal texts, there is no telling which.
  const isComplete = isOnlyText && changed.every((text) => used.get(text) === byText.get(text)?.length);
  const messages = isComplete
    ? undefined
    : judged.map((each, at) => withoutChangedThinking(each, originals[at] as Json));
  return { texts: rewritten, strays, messages, changed };
}

/** In the order in which LiteLLM lists them. */
function textsOf(message: Json): string[] {
  const whole = stringAt(message, 'content');
  if (whole !== undefined) return [whole];
  return (message.get('content')?.items() ?? []).flatMap((part) => stringAt(part, 'text') ?? []);
}

function withoutTexts(message: Json): Json {
  const content = message.get('content');
  if (content?.kind === 'string') return message.with('content', BLANK);
  const parts = content
    ?.items()
    ?.map((part) => (part.get('text')?.kind === 'string' ? part.with('text', BLANK) : part));
  return parts ? message.with('content', Json.of(parts)) : message;
}

/** Anthropic refuses a block of thinking that no longer fits its signature. */
function withoutChangedThinking(message: Json, original: Json): Json {
  const blocks = message.get('thinking_blocks')?.items();
  const originals = original.get('thinking_blocks')?.items();
  const kept = blocks?.filter((block, at) => block.text === originals?.[at]?.text);
  return kept && kept.length !== blocks?.length ? message.with('thinking_blocks', Json.of(kept)) : message;
}

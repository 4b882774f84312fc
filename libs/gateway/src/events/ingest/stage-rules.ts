import { splitQuotes } from '#chat';
import { contentTextOf, type HookEvent } from '#contracts';
import { type CrossStageRule, isRedactingRule } from '#hooks';
import { type ActiveHook, type TenantConfig, USER_TEXT_TYPES } from '../../tenancy/index.js';

const NONE: readonly CrossStageRule<ActiveHook>[] = [];

/**
 * The redaction rules of other event types that must also apply to this event.
 *
 * A run, a chat message or a coding agent stores the same text in several events, one for each stage. A rule on one
 * stage would be useless if the others kept the text, so each stage borrows the rules of the others. From a later stage
 * it takes every rule. An earlier stage has already redacted the text, so from that it takes only the `recordOnly`
 * patterns, and for a user's message also the rules that must cover the context which hooks add.
 */
export function borrowedRules(
  config: TenantConfig,
  { event, isStage }: { event: HookEvent; isStage?: boolean },
): readonly CrossStageRule<ActiveHook>[] {
  if (!isStage && event.actor.type !== 'run' && event.messageId === undefined) return NONE;
  const own = config.hooksFor(event.type).blocking;
  const isLater = event.type === 'message.receive';
  const rules = stagesWithTextOf(event).flatMap((type) => {
    const coversContext = own.length > 0 && [type, event.type].every((each) => USER_TEXT_TYPES.includes(each));
    return config
      .hooksFor(type)
      .blocking.filter(
        (hook) =>
          isRedactingRule(hook) &&
          (isLater || coversContext || hook.policy?.recordOnlyRedactor) &&
          (hook.filter || !own.includes(hook)),
      )
      .map((hook) => ({ hook, type, isLater, coversContext }));
  });
  return [...rules, ...rulesOnQuotedReply(config, event)];
}

/** A chat gets a reply with the text that `recordOnly` patterns mask, and a quote of that reply brings it back. */
function rulesOnQuotedReply(config: TenantConfig, event: HookEvent): CrossStageRule<ActiveHook>[] {
  const type = 'message.send';
  const masking = config
    .hooksFor(type)
    .blocking.filter((hook) => isRedactingRule(hook) && hook.policy?.recordOnlyRedactor);
  if (masking.length === 0 || !splitQuotes(contentTextOf(event) ?? '').quotes) return [];
  return masking.map((hook) => ({ hook, type, role: 'assistant', isLater: false, coversContext: false }));
}

function stagesWithTextOf({ type, data }: HookEvent): string[] {
  switch (type) {
    case 'message.receive':
      return ['message.generate'];
    case 'message.generate':
      return [data.get('role')?.value === 'assistant' ? 'message.send' : 'message.receive'];
    case 'message.sent':
      return ['message.send'];
    case 'message.complete':
      return ['message.receive', 'message.generate', 'message.send'];
    case 'tool.post_execute':
      return ['tool.pre_execute'];
    default:
      return [];
  }
}

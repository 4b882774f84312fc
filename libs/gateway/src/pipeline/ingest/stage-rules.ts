import type { HookEvent } from '#contracts';
import { type BorrowedRule, redacts } from '#hooks';
import type { ActiveHook } from '../../configuration/active-hook.js';
import type { TenantConfig } from '../../configuration/tenant-config.js';

const NONE: readonly BorrowedRule<ActiveHook>[] = [];

/**
 * A run, a chat message or a coding agent stores the same text at several stages, so a rule on one of them must also mask the others.
 * What an earlier stage redacted is gone already, which leaves only its `recordOnly` patterns to borrow.
 */
export function borrowedRules(
  config: TenantConfig,
  { event, isStage }: { event: HookEvent; isStage?: boolean },
): readonly BorrowedRule<ActiveHook>[] {
  if (!isStage && event.actor.type !== 'run' && event.messageId === undefined) return NONE;
  const own = config.hooksFor(event.type).blocking;
  const isLater = event.type === 'message.receive';
  return stagesWithTextOf(event).flatMap((type) =>
    config
      .hooksFor(type)
      .blocking.filter(
        (hook) => redacts(hook) && (isLater || hook.policy?.mask) && (hook.filter || !own.includes(hook)),
      )
      .map((hook) => ({ hook, type, isLater })),
  );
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

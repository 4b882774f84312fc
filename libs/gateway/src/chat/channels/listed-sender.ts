import { type ChatMessage, firstProgress, levelOf, reaches } from '#chat';
import { type HookEvent, Json } from '#contracts';
import { FilterBudget, namesSender } from '#hooks';
import { eventAbout, type TenantConfig } from '../../tenancy/index.js';

const RECEIVE = 'message.receive';

/**
 * Whether the sender is one of the bot's admins or owners, or is named by a whitelist that applies to this message.
 * It goes by what the platform reported, before any hook has run: so nothing that a hook writes can list a sender, and
 * the answer holds for the message's very first event.
 */
export function isListedSender(message: ChatMessage, config: TenantConfig): boolean {
  const { metadata, bot } = message;
  if (reaches(levelOf(metadata, bot), 'admin')) return true;
  const naming = config
    .hooksFor(RECEIVE)
    .blocking.filter((hook) => hook.kind.name === 'whitelist' && !hook.shadow && namesSender(hook.config, metadata));
  return naming.some(({ filter }) => !filter || filter(firstEventOf(message), new FilterBudget()) === true);
}

function firstEventOf(message: ChatMessage): HookEvent {
  const { sessionKey, actor, content } = message;
  const metadata = Json.trusted(firstProgress(message).metadata);
  return eventAbout(RECEIVE, { sessionKey, actor, metadata, data: Json.of({ role: 'user', content }) });
}

import { Json } from '#contracts';
import { type PermissionLevel, permissionLevel, withMuted, withTextIds } from '../metadata.js';
import type { StageEvent, StageDecision } from './host.js';
import { type MessageProgress, currentReply, serializeReply } from './progress.js';

/** Builds a step's event. Hooks can mute the message through it only if `decides` is set. */
export function buildStageEvent(
  progress: MessageProgress,
  type: string,
  data: object,
  { decides = false } = {},
): StageEvent {
  const wasMuted = progress.verdict === 'mute';
  return {
    type,
    data: Json.of(data),
    metadata: Json.trusted(progress.metadata),
    reply: progress.reply === null ? null : Json.trusted(progress.reply),
    finalizeMetadata(left, muted, isSender): Json {
      const metadata = withMuted(withTextIds(left), wasMuted || (decides && muted));
      const level = senderLevel(progress, metadata, isSender);
      return metadata.get('senderLevel')?.value === level ? metadata : metadata.with('senderLevel', Json.of(level));
    },
  };
}

/** Who is an owner or an admin goes by who sent the message, and not by the `userId` that hooks left. */
function senderLevel(
  { metadata, bot }: MessageProgress,
  left: Json,
  isSender?: (userId: string) => boolean,
): PermissionLevel {
  const before = Json.trusted(metadata).get('senderLevel')?.value;
  if (before === 'owner' || (isSender && bot.owners.some(isSender))) return 'owner';
  if (before === 'admin' || (isSender && bot.admins.some(isSender))) return 'admin';
  return permissionLevel(left, { owners: [], admins: [] });
}

/** Applies the hooks' decision to the message. The strictest verdict of all its events wins. */
export function applyDecision(progress: MessageProgress, decision: StageDecision): MessageProgress {
  const { metadata, approvalId } = decision;
  // Not the event's verdict, since a hook that asks hides one that mutes.
  const muted = metadata.get('postProcessOnly')?.value === true;
  const next: MessageProgress = {
    ...progress,
    metadata: metadata.text,
    reply: muted ? null : serializeReply(decision.reply, currentReply(progress)?.source ?? 'plugin'),
    context: [...new Set([...progress.context, ...decision.context])],
    verdict: muted ? 'mute' : 'allow',
    reason: progress.verdict === 'mute' && !approvalId ? progress.reason : (decision.reason ?? progress.reason),
    userKey: decision.userKey ?? progress.userKey,
    approvalId,
    masks: decision.masks ?? progress.masks,
  };
  return decision.verdict === 'block' ? blockMessage(next, decision.reason) : next;
}

/** The text of a blocked message is kept only in its event, where rules can mask it. */
export function blockMessage(progress: MessageProgress, reason: string | null): MessageProgress {
  const metadata = withMuted(Json.trusted(progress.metadata), false).text;
  return { ...progress, step: 'complete', verdict: 'block', reason, content: 'null', metadata, reply: null };
}

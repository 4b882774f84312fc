import { Json, Problem, userIdOf } from '#contracts';
import { levelOf } from '../commands/index.js';
import type { ChatReply } from '../message.js';
import type { StageEvent, StageRuling } from './host.js';
import { withMuted, withTextIds } from './normal-metadata.js';
import type { MessageProgress } from './progress.js';

export function replyOf({ reply }: MessageProgress): ChatReply | null {
  return reply === null ? null : readReply(Json.trusted(reply));
}

export function readReply(json: Json): ChatReply {
  const { text, source } = json.value as ChatReply;
  return { text, source, metadata: json.get('metadata') };
}

/** A reply with neither words nor anything attached is none. One that names no source gets this one. */
export function replyText(reply: Json | null, source: ChatReply['source']): string | null {
  const isEmpty = !(reply?.get('text')?.value as string | undefined)?.trim() && !hasAttachment(reply);
  if (!reply || isEmpty) return null;
  return (reply.get('source')?.value ? reply : reply.with('source', Json.of(source))).text;
}

function hasAttachment(reply: Json | null): boolean {
  return ['cardImage', 'audio'].some((key) => reply?.get('metadata')?.get(key)?.value);
}

/** The event of a step. Unless it `decides`, no hook can mute the message by it. */
export function eventOf(progress: MessageProgress, type: string, data: object, { decides = false } = {}): StageEvent {
  const wasMuted = progress.verdict === 'mute';
  return {
    type,
    data: Json.of(data),
    metadata: Json.trusted(progress.metadata),
    reply: progress.reply === null ? null : Json.trusted(progress.reply),
    settle(left, muted): Json {
      const metadata = withMuted(withTextIds(left), wasMuted || (decides && muted));
      const level = levelOf(metadata, progress.bot);
      return metadata.get('senderLevel')?.value === level ? metadata : metadata.with('senderLevel', Json.of(level));
    },
  };
}

/** The message as a deciding event's hooks left it. The strictest verdict of all its events stands. */
export function ruled(progress: MessageProgress, ruling: StageRuling): MessageProgress {
  const { metadata, approvalId } = ruling;
  // Not the event's verdict, since a hook that asks hides one that mutes.
  const muted = metadata.get('postProcessOnly')?.value === true;
  const userId = userIdOf(Json.trusted(progress.metadata));
  const next: MessageProgress = {
    ...progress,
    metadata: metadata.text,
    reply: muted ? null : replyText(ruling.reply, replyOf(progress)?.source ?? 'plugin'),
    context: [...new Set([...progress.context, ...ruling.context])],
    verdict: muted ? 'mute' : 'allow',
    reason: progress.verdict === 'mute' && !approvalId ? progress.reason : (ruling.reason ?? progress.reason),
    userRewritten: progress.userRewritten || (userId !== null && userId !== userIdOf(metadata)),
    approvalId,
  };
  return ruling.verdict === 'block' ? blocked(next, ruling.reason) : next;
}

/** The text of a blocked message is kept only in its event, where rules can mask it. */
export function blocked(progress: MessageProgress, reason: string | null): MessageProgress {
  const metadata = withMuted(Json.trusted(progress.metadata), false).text;
  return { ...progress, step: 'complete', verdict: 'block', reason, content: 'null', metadata, reply: null };
}

/** Trying again would be refused again. */
export function isRefusal(error: unknown): error is Problem {
  return error instanceof Problem && error.retryAfterSeconds === undefined;
}

/** For what a message can do without, such as a word to a channel that is gone. */
export async function ifPossible(work: Promise<unknown>): Promise<void> {
  await work.catch((error: unknown) => {
    if (!isRefusal(error)) throw error;
  });
}

import { Json } from '#contracts';
import { findCommand, skipsQueue } from '../commands/parse.js';
import type { ChatMessage, ChatReply } from '../message.js';
import { initialMetadata, permissionLevel, senderMetadata, withMuted } from '../metadata.js';

/** The three stages: preprocess is `receive` and `join`, process `command` and `run`, send `deliver` to `said`. */
export type MessageStep = 'receive' | 'join' | 'command' | 'run' | 'prepare' | 'deliver' | 'sent' | 'said' | 'complete';

/** The updates that make up one message. */
export interface Album {
  /** Their repeat keys, which are kept after the message has ended. */
  keys: string[];
  /** The raw updates, until they have been combined. */
  parts?: string[];
  /** More can be added. */
  open?: boolean;
  /** When one was last added. */
  lastAt?: number;
}

/** A message's saved state, from which it can be resumed. Stored as JSON; exact values are held as JSON text. */
export interface MessageProgress extends Omit<ChatMessage, 'content' | 'metadata'> {
  /** What is done next. */
  step: MessageStep;
  /** As the hooks have left them so far. */
  content: string;
  metadata: string;
  reply: string | null;
  context: string[];
  verdict: 'allow' | 'mute' | 'block';
  reason: string | null;
  /** The original content and sender, for permission checks that no hook can influence. Dropped after `command`. */
  asSent?: { content: string; metadata: string };
  album?: Album;
  /** A hook asked, and the next step waits for the decision. */
  approvalId?: string;
  /** The sender, whatever hooks do to `userId`. Null if there is none. */
  userKey?: string | null;
  eventIds: { receive?: string; join?: string; prepare?: string };
  /** The agent's input, if a command replaced the message's content. */
  input?: string;
  runId?: string;
  deliveryIds?: string[];
  /** The reply has passed `message.send`, and may be shown. */
  prepared?: boolean;
  traceparent?: string;
  /** The `recordOnly` patterns that applied to it, to mask it for readers other than its caller. */
  masks?: object[];
  failure?: { status: 'failed' | 'cancelled'; error: string };
}

export function isUrgent({ content, metadata }: Pick<ChatMessage, 'content' | 'metadata'>): boolean {
  return skipsQueue(findCommand(content, metadata));
}

export function initialProgress(message: ChatMessage): MessageProgress {
  const given = initialMetadata(message.metadata);
  const metadata = withMuted(given.with('senderLevel', Json.of(permissionLevel(given, message.bot))), false);
  return {
    ...message,
    step: 'receive',
    content: message.content.text,
    metadata: metadata.text,
    reply: null,
    context: [],
    verdict: 'allow',
    reason: null,
    asSent: { content: isUrgent(message) ? message.content.text : '""', metadata: senderMetadata(given).text },
    eventIds: {},
  };
}

/** Ends a message early. Content that no hook has seen is unredacted, so it is dropped. */
export function failMessage(
  progress: MessageProgress,
  error: string,
  status: 'failed' | 'cancelled' = 'failed',
): MessageProgress {
  const unseen = progress.step === 'receive' && { content: 'null', metadata: '{"postProcessOnly":false}' };
  return {
    ...progress,
    ...unseen,
    album: progress.album && { keys: progress.album.keys },
    step: 'complete',
    reply: progress.prepared ? progress.reply : null,
    approvalId: undefined,
    failure: { status, error },
  };
}

/** Drops what a finished message no longer needs, and keeps its reply. */
export function finalProgress(progress: MessageProgress): MessageProgress {
  return { ...progress, content: 'null', asSent: undefined, input: undefined, bot: { owners: [], admins: [] } };
}

export function currentReply({ reply }: MessageProgress): ChatReply | null {
  return reply === null ? null : readReply(Json.trusted(reply));
}

export function readReply(json: Json): ChatReply {
  const { text, source } = json.value as ChatReply;
  return { text, source, metadata: json.get('metadata') };
}

/** Null if the reply has no text and no attachment. `source` is the default for a reply that names none. */
export function serializeReply(reply: Json | null, source: ChatReply['source']): string | null {
  const isEmpty = !(reply?.get('text')?.value as string | undefined)?.trim() && !hasAttachment(reply);
  if (!reply || isEmpty) return null;
  return (reply.get('source')?.value ? reply : reply.with('source', Json.of(source))).text;
}

function hasAttachment(reply: Json | null): boolean {
  return ['cardImage', 'audio'].some((key) => reply?.get('metadata')?.get(key)?.value);
}

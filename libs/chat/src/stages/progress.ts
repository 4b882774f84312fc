import { Json } from '#contracts';
import { commandIn, levelOf, skipsQueue } from '../commands/index.js';
import type { ChatMessage } from '../message.js';
import { arrivingMetadata, senderIn, withMuted } from './normal-metadata.js';

/** Preprocess is `receive` and `join`, process is `command` and `run`, and send is `deliver`, `sent` and `said`. */
export type Step = 'receive' | 'join' | 'command' | 'run' | 'prepare' | 'deliver' | 'sent' | 'said' | 'complete';

/** The reports that make up one message. */
export interface Album {
  /** Their repeat keys, which are kept after the message has ended. */
  keys: string[];
  /** The reports as they came, until the message has been made of them. */
  parts?: string[];
  /** More can be added. */
  open?: boolean;
  /** When one was last added. */
  lastAt?: number;
}

/** All that a message needs to go on from where it stood. It is plain JSON, so exact values are held as their text. */
export interface MessageProgress extends Omit<ChatMessage, 'content' | 'metadata'> {
  /** What is done next. */
  step: Step;
  /** As the hooks have left them so far. */
  content: string;
  metadata: string;
  reply: string | null;
  context: string[];
  verdict: 'allow' | 'mute' | 'block';
  reason: string | null;
  /** What commands judge the sender's rights on, which no hook can change. It goes once they have. */
  asSent?: { content: string; metadata: string };
  album?: Album;
  /** A hook asked, and the next step waits for the decision. */
  approvalId?: string;
  /** Whose it is, whatever hooks make of its `userId`. Null: nobody's. */
  userKey?: string | null;
  eventIds: { receive?: string; join?: string; prepare?: string };
  /** The content for the agent, where a command gave it another. */
  input?: string;
  runId?: string;
  deliveryIds?: string[];
  /** The reply has passed `message.send`, and may be shown. */
  prepared?: boolean;
  traceparent?: string;
  /** The `recordOnly` patterns that it has met, for readers other than its caller. */
  masks?: object[];
  failure?: { status: 'failed' | 'cancelled'; error: string };
}

export function isUrgent({ content, metadata }: Pick<ChatMessage, 'content' | 'metadata'>): boolean {
  return skipsQueue(commandIn(content, metadata));
}

export function firstProgress(message: ChatMessage): MessageProgress {
  const given = arrivingMetadata(message.metadata);
  const metadata = withMuted(given.with('senderLevel', Json.of(levelOf(given, message.bot))), false);
  return {
    ...message,
    step: 'receive',
    content: message.content.text,
    metadata: metadata.text,
    reply: null,
    context: [],
    verdict: 'allow',
    reason: null,
    asSent: { content: isUrgent(message) ? message.content.text : '""', metadata: senderIn(given).text },
    eventIds: {},
  };
}

/** Ends a message early. What no hook has seen may hold anything, and is dropped. */
export function failed(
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

/** What is kept of a message that has ended: its answer. */
export function finalProgress(progress: MessageProgress): MessageProgress {
  return { ...progress, content: 'null', asSent: undefined, input: undefined, bot: { owners: [], admins: [] } };
}

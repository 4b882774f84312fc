import type { Json, Verdict } from '#contracts';
import type { ChatReply, CommandOutcome, CommandRequest } from '../message.js';
import type { MessageProgress, MessageStep } from './progress.js';

export interface StageEvent {
  type: string;
  data: Json;
  metadata: Json;
  reply: Json | null;
  /** The event only reports what has happened, so its verdict is `allow` whatever the hooks say. */
  final?: boolean;
  /**
   * Returns the metadata to store and answer with, once it is known whether a hook muted the event. `isSender` is given
   * if a hook identified the sender of a message that had none.
   */
  finalizeMetadata: (metadata: Json, muted: boolean, isSender?: (userId: string) => boolean) => Json;
}

/** The blocking hooks' decision on a stage's event. */
export interface StageDecision {
  eventId: string;
  verdict: Verdict;
  reason: string | null;
  data: Json;
  metadata: Json;
  reply: Json | null;
  context: string[];
  approvalId?: string;
  /** Set if a hook named the sender of a message that had none. */
  userKey?: string;
  /** The `recordOnly` patterns in force, if any. */
  masks?: object[];
}

export type MessageRunState =
  | { status: 'unfinished'; approvalId: string | null }
  | { status: 'succeeded'; text: string; usedTools: boolean }
  | { status: 'failed' | 'cancelled'; error: string };

/** What a message is waiting for. It occupies no worker meanwhile, and resumes from its saved progress. */
export type StageWait =
  | { on: 'approval'; approvalId: string }
  /** `approvalId` is set if the run is itself waiting for an approval. */
  | { on: 'run'; approvalId: string | null }
  | { on: 'deliveries' }
  /** More of its album may come. */
  | { on: 'parts'; afterMs: number };

/** All I/O that one message's stages need. Throwing a Problem with no `retryAfterSeconds` fails the message. */
export interface StageHost {
  id: string;
  /** An earlier worker may have begun the current step. */
  resumed: boolean;
  /** Takes each step's result. The host may put off writing it, since the steps after the last write can be repeated. */
  save(progress: MessageProgress): Promise<void>;
  /** Combines an album's stored parts into one message, or waits for more parts. */
  assemble(progress: MessageProgress): Promise<MessageProgress | StageWait>;
  /** Sends an event through the hooks. Idempotent: repeating a step creates no second event. */
  raise(step: MessageStep, event: StageEvent, progress: MessageProgress): Promise<StageDecision>;
  /** Undefined while it is undecided. `withdrawn`: it was ended before its time, as by `/stop`. */
  approval(id: string): Promise<{ approved: boolean; reason: string; withdrawn?: boolean } | undefined>;
  command(request: CommandRequest): Promise<CommandOutcome>;
  /** Idempotent: a repeat returns the same run id. */
  startRun(progress: MessageProgress): Promise<string>;
  run(id: string): Promise<MessageRunState>;
  /** Records on the run the text that was finally sent, if any. */
  closeRun(id: string, sentText: string | null): Promise<void>;
  /** Queues a reply on the message's channel, at most once per `purpose`. Returns the delivery ids. */
  send(purpose: string, reply: ChatReply, progress: MessageProgress): Promise<string[]>;
  react(emoji: string, progress: MessageProgress): Promise<void>;
  /** Undefined while any is pending. */
  delivered(deliveryIds: string[]): Promise<{ error: string | null } | undefined>;
}

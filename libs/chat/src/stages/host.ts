import type { Json, Verdict } from '#contracts';
import type { CommandOutcome, CommandRequest } from '../commands/index.js';
import type { ChatReply } from '../message.js';
import type { MessageProgress, Step } from './progress.js';

export interface StageEvent {
  type: string;
  data: Json;
  metadata: Json;
  reply: Json | null;
  /** It tells of what has happened, so its verdict is `allow` whatever the hooks say. */
  final?: boolean;
  /**
   * Gives the metadata to store and answer with, once it is known whether a hook muted the event. `isSender` is given
   * if a hook named the sender of a message that had none.
   */
  settle: (metadata: Json, muted: boolean, isSender?: (userId: string) => boolean) => Json;
}

/** What the blocking hooks made of a stage's event. */
export interface StageRuling {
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

export type RunState =
  | { status: 'unfinished'; approvalId: string | null }
  | { status: 'succeeded'; text: string; usedTools: boolean }
  | { status: 'failed' | 'cancelled'; error: string };

/** What a message cannot go on without. It holds nothing meanwhile, and is started again from its progress. */
export type Wait =
  | { on: 'approval'; approvalId: string }
  /** With the approval that the run waits for in turn. */
  | { on: 'run'; approvalId: string | null }
  | { on: 'deliveries' }
  /** More of its album may come. */
  | { on: 'parts'; afterMs: number };

/** Everything outside the stages, for one message. A Problem with no time to retry after fails the message. */
export interface StageHost {
  id: string;
  /** An earlier worker may have begun the step at hand. */
  resumed: boolean;
  /** Resolves once it is durable. Throws if the message is no longer this worker's. */
  save(progress: MessageProgress): Promise<void>;
  /** The whole message, of which so far only parts were stored. */
  assemble(progress: MessageProgress): Promise<MessageProgress | Wait>;
  /** Takes an event through the hooks. A step's event is one event, however often it is raised. */
  raise(step: Step, event: StageEvent, progress: MessageProgress): Promise<StageRuling>;
  /** Undefined while it is undecided. `withdrawn`: it was ended before its time, as by `/stop`. */
  approval(id: string): Promise<{ approved: boolean; reason: string; withdrawn?: boolean } | undefined>;
  command(request: CommandRequest): Promise<CommandOutcome>;
  /** Gives the run's id, the same on a repeat. */
  startRun(progress: MessageProgress): Promise<string>;
  run(id: string): Promise<RunState>;
  /** Tells the run what became of its answer. */
  closeRun(id: string, sentText: string | null): Promise<void>;
  /** Writes to the message's channel, once for each purpose, and gives the deliveries' ids. */
  send(purpose: string, reply: ChatReply, progress: MessageProgress): Promise<string[]>;
  react(emoji: string, progress: MessageProgress): Promise<void>;
  /** Undefined while any is pending. */
  delivered(deliveryIds: string[]): Promise<{ error: string | null } | undefined>;
}

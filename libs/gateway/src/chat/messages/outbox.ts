import type { ChatReply, Origin } from '#chat';

/** The message that something outgoing answers. */
export interface Recipient {
  tenantId: string;
  messageId: string;
  sessionKey: string;
  userKey?: string | null;
  origin: Extract<Origin, { type: 'channel' }>;
  /** The stored event behind it: `message.send` for a reply, and `message.receive` for the rest. */
  eventId: string;
}

/**
 * Where a message's channel is written to. The same message and purpose are queued once, however often they are given.
 * Queueing throws a Problem if the channel is gone or takes nothing.
 */
export abstract class Outbox {
  /** Gives the ids of its deliveries, the same on a repeat. The message goes on when none of them is pending. */
  abstract queueReply(to: Recipient, purpose: string, reply: ChatReply): Promise<string[]>;

  /** Whether the reply with these deliveries has arrived, in one of its forms. Undefined while any is pending. */
  abstract outcome(tenantId: string, deliveryIds: string[]): Promise<{ error: string | null } | undefined>;

  /** Nothing waits for it. */
  abstract queueReaction(to: Recipient, emoji: string): Promise<void>;
}

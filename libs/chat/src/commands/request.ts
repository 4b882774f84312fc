import type { Json } from '#contracts';
import type { ChatMessage, ChatReply } from '../message.js';

/** A message at the process stage. */
export interface CommandRequest {
  /** The same each time that this message is processed, also after a crash. */
  id: string;
  /** As it came in. The sender's rights are judged on this. */
  message: ChatMessage;
  /** Who sent it, as on its events. */
  userKey?: string | null;
  /** As the hooks left them. */
  content: Json;
  metadata: Json;
  /** An earlier try may have got this far. */
  resumed?: boolean;
  signal?: AbortSignal;
}

export type CommandOutcome =
  /** Not a command: the message's agent answers. */
  | { type: 'none' }
  /** A command with nothing to say. No agent answers either. */
  | { type: 'silent' }
  | { type: 'reply'; reply: ChatReply }
  | { type: 'agent'; agent: string; input: string };

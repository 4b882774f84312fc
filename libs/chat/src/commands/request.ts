import type { Json } from '#contracts';
import type { ChatMessage, ChatReply } from '../message.js';

/** What is needed to run the command in a message, if it has one. */
export interface CommandRequest {
  /** The same each time that this message is processed, also after a crash. */
  id: string;
  /** The message before any hook changed it. Permissions are checked against this. */
  message: ChatMessage;
  /** Who sent it, as on its events. */
  userKey?: string | null;
  /** As the hooks left them. */
  content: Json;
  metadata: Json;
  /** An earlier worker may already have run the command. */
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

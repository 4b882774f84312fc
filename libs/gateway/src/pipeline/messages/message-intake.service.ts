import { Injectable } from '@nestjs/common';
import type { ChatMessage } from '#chat';
import { Problem } from '#contracts';

export interface IntakeOptions {
  /** A message with a key that the tenant has had is dropped. Start it with the channel's id. */
  repeatKey?: string;
  /** The key that may follow the message. Unset: its actor. */
  ownerId?: string;
}

/** Commits incoming messages to their sessions' queues. */
@Injectable()
export class MessageIntakeService {
  /** Resolves once it is committed. Throws a Problem: `rate_limited` when the queue is full, or a 400 or 413. */
  accept(_tenantId: string, _message: ChatMessage, _options: IntakeOptions = {}): Promise<{ id: string }> {
    return Promise.reject(new Problem('unavailable', 'messages are not taken yet'));
  }
}

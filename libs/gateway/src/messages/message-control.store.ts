import { Injectable } from '@nestjs/common';

/** What commands do to a session. */
@Injectable()
export class MessageControlStore {
  /** Cancels the run of the session's current message. False if there is none. */
  stop(_tenantId: string, _sessionKey: string): Promise<boolean> {
    return Promise.resolve(false);
  }

  /** Agents' history starts afresh after the message that asks for it. The events stay. */
  reset(_tenantId: string, _sessionKey: string): Promise<void> {
    return Promise.resolve();
  }
}

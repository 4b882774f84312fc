import { Injectable } from '@nestjs/common';
import { Database } from '#platform';
import type { DataEraser, ErasureOwner, Removed } from '../../events/index.js';
import { eraseMessages } from './queue-routines.js';

@Injectable()
export class MessageEraserStore implements DataEraser {
  constructor(private readonly database: Database) {}

  /** Removes messages, finished or not. The next message of each session gets its turn. */
  async removeWork(tenantId: string, owner: ErasureOwner): Promise<Removed> {
    const where = { tenantId, ...owner };
    let count = 0;
    for (const { sessionKey } of await this.database.prisma.message.groupBy({ by: ['sessionKey'], where }))
      count += await eraseMessages.call(this.database, { tenant: tenantId, session: sessionKey, user: owner.userKey });
    return { messages: count };
  }
}

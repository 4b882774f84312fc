import { Injectable } from '@nestjs/common';
import { type Producer, Queues } from '#platform';

export const RUN_QUEUE = 'runs';

/** Tells the agent workers, through BullMQ, that runs are due. One job stands for all of them. */
@Injectable()
export class RunAnnouncer {
  private producer?: Producer<object>;
  private owed = false;
  private sending = false;

  constructor(private readonly queues: Queues) {}

  announce(): void {
    this.owed = true;
    if (!this.sending) void this.send();
  }

  private async send(): Promise<void> {
    this.sending = true;
    // Opened on first use, so that an installation with no agents keeps no connection for them.
    this.producer ??= this.queues.producer(RUN_QUEUE);
    while (this.owed) {
      this.owed = false;
      await this.producer.send({});
    }
    this.sending = false;
  }
}

import { setTimeout as sleep } from 'node:timers/promises';
import { Injectable } from '@nestjs/common';
import { type Producer, Queues } from '#platform';
import type { HookRef } from '../../tenancy/index.js';

export const DELIVERY_QUEUE = 'deliveries';

/** One job stands for all that is due on these hooks. */
export interface DeliveryJob {
  hooks: HookRef[];
}

const PAUSE_MS_PER_DELIVERY = 1;
const MAX_PAUSE_MS = 25;

/** Tells the workers, through BullMQ, which hooks have new work. Callers never wait for it. */
@Injectable()
export class DeliveryAnnouncer {
  private readonly producer: Producer<DeliveryJob>;
  private readonly hooks = new Map<string, HookRef>();
  private deliveries = 0;
  private sending = false;

  constructor(queues: Queues) {
    this.producer = queues.producer(DELIVERY_QUEUE);
  }

  announce(refs: readonly HookRef[]): void {
    for (const { hookId, tenantId } of refs) this.hooks.set(hookId, { hookId, tenantId });
    this.deliveries += refs.length;
    if (!this.sending && this.hooks.size > 0) void this.send();
  }

  private async send(): Promise<void> {
    this.sending = true;
    while (this.hooks.size > 0) {
      const hooks = [...this.hooks.values()];
      // A worker with a backlog keeps claiming by itself, so the more there is to do, the fewer jobs it needs.
      const pauseMs = Math.min((this.deliveries - 1) * PAUSE_MS_PER_DELIVERY, MAX_PAUSE_MS);
      this.hooks.clear();
      this.deliveries = 0;
      await this.producer.send({ hooks });
      if (pauseMs > 0) await sleep(pauseMs, undefined, { ref: false });
    }
    this.sending = false;
  }
}

import { Injectable } from '@nestjs/common';
import { Database, isDatabaseUnavailable, Metrics } from '#platform';
import { EngineStore } from '../engine/engine.store.js';
import { databaseAway } from '../http/problems.js';

@Injectable()
export class OperationsService {
  constructor(
    private readonly database: Database,
    private readonly engine: EngineStore,
    private readonly metrics: Metrics,
  ) {}

  /** The queue is not asked: without it events are still accepted and delivered. */
  async checkReady(): Promise<void> {
    if (this.database.isAway) throw databaseAway();
    await this.database.query('SELECT 1');
  }

  async scrape(): Promise<string> {
    const up = !this.database.isAway && (await this.measureBacklog());
    this.metrics.databaseUp.set(Number(up));
    return this.metrics.registry.metrics();
  }

  private async measureBacklog(): Promise<boolean> {
    try {
      const [pending, due] = await Promise.all([this.database.prisma.pendingDelivery.count(), this.engine.sweep()]);
      this.metrics.pendingDeliveries.set(pending);
      this.metrics.oldestDueSeconds.set(due.reduce((oldest, { overdueMs }) => Math.max(oldest, overdueMs), 0) / 1000);
      return true;
    } catch (error) {
      if (isDatabaseUnavailable(error)) return false;
      throw error;
    }
  }
}

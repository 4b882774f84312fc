import { Injectable } from '@nestjs/common';
import { ModuleRef } from '@nestjs/core';
import { notFound } from '#contracts';
import { Database, type Transaction } from '#platform';
import { type Caller, ConfigChangesStore, type ConfigTransaction } from '../tenancy/index.js';
import type { Holding, Section } from './section.js';
import { SECTIONS } from './sections/index.js';

export interface Snapshot {
  version: number;
  holdings: Holding[];
}

class Outdated extends Error {}

@Injectable()
export class ManifestStore {
  constructor(
    private readonly database: Database,
    private readonly changes: ConfigChangesStore,
    private readonly modules: ModuleRef,
  ) {}

  /** Every section, as of one moment. */
  snapshot(tenantId: string): Promise<Snapshot> {
    return this.database.transaction(async (transaction) => {
      const snapshot: Snapshot = { version: await versionOf(transaction, tenantId), holdings: [] };
      for (const type of SECTIONS) {
        const section = this.modules.get<Section>(type);
        snapshot.holdings.push({ type, section, stored: await section.load(transaction, tenantId) });
      }
      return snapshot;
    }, 'RepeatableRead');
  }

  /** False, with nothing done, if the configuration has changed since the snapshot. */
  async changeFrom(
    caller: Caller,
    { version }: Snapshot,
    work: (transaction: ConfigTransaction) => Promise<void>,
  ): Promise<boolean> {
    try {
      await this.changes.change(caller, async (transaction) => {
        // This change has counted itself. Throwing takes that back, so that it outdates nobody else's plan.
        if ((await versionOf(transaction, caller.tenantId)) !== version + 1) throw new Outdated();
        await work(transaction);
      });
      return true;
    } catch (error) {
      if (error instanceof Outdated) return false;
      throw error;
    }
  }
}

async function versionOf({ prisma }: Transaction, tenantId: string): Promise<number> {
  const tenant = await prisma.tenant.findUnique({ where: { id: tenantId }, select: { configVersion: true } });
  if (!tenant) throw notFound('tenant', tenantId);
  return tenant.configVersion;
}

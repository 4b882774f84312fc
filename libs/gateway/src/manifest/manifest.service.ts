import { Injectable } from '@nestjs/common';
import { Json, Problem } from '#contracts';
import type { Caller, ConfigTransaction } from '../tenancy/index.js';
import type { ApplyQuery, ManifestDto, PlanDto } from './manifest.dto.js';
import { ManifestStore } from './manifest.store.js';
import { Planner, type SectionPlan } from './planner.js';

const MAX_ROUNDS = 10;

@Injectable()
export class ManifestService {
  constructor(private readonly manifests: ManifestStore) {}

  /** Checks may be slow, so the plan is made outside the transaction, and again if anything changed meanwhile. */
  async apply(caller: Caller, manifest: ManifestDto, { dryRun = false, prune = false }: ApplyQuery): Promise<PlanDto> {
    const { tenantId } = caller;
    for (let round = 0; round < MAX_ROUNDS; round++) {
      const snapshot = await this.manifests.snapshot(tenantId);
      const plans = await new Planner(tenantId, prune).plan(manifest, snapshot.holdings);
      const items = plans.flatMap((plan) => plan.items);
      if (dryRun || items.every(({ action }) => action === 'unchanged')) return { dryRun, items };
      if (!(await this.manifests.changeFrom(caller, snapshot, (change) => write(change, tenantId, plans)))) continue;
      for (const { section, writes } of plans) await section.committed?.(tenantId, writes);
      return { dryRun, items };
    }
    throw new Problem('wrong_state', 'others kept changing the configuration, so nothing was applied; try again');
  }

  async export({ tenantId }: Caller): Promise<ManifestDto> {
    const { holdings } = await this.manifests.snapshot(tenantId);
    return Object.fromEntries(
      holdings.map(({ type, section, stored }) => [type.key, stored.map((each) => Json.of(section.export(each)))]),
    );
  }
}

/** Last section first, so that nothing still uses a thing when it is deleted. */
async function write(transaction: ConfigTransaction, tenantId: string, plans: SectionPlan[]): Promise<void> {
  for (const { section, items, writes } of plans.toReversed()) {
    const created = await section.write(transaction, tenantId, writes);
    items.filter(({ action }) => action === 'create').forEach((item, index) => Object.assign(item, created[index]));
  }
}

import { Injectable } from '@nestjs/common';
import { invalid, invalidField, notFound, Problem } from '#contracts';
import { Vault } from '#platform';
import { KindServicesStore } from '../../delivery/index.js';
import { type ActiveHook, ConfigCacheStore } from '../../tenancy/index.js';
import { filterWarnings } from '../check-filter.js';
import { type CheckedHook, checkHook } from '../check-hook.js';
import { draftHook } from '../draft-hook.js';
import { newHook } from '../hook-spec.js';
import type { CreateHookDto } from '../hooks.dto.js';
import { HooksStore } from '../hooks.store.js';
import { ToolDirectory } from '../tool-directory.js';
import type { CreateBacktestDto } from './backtests.dto.js';

/** The hook that a backtest tries. */
export interface Subject {
  hook: ActiveHook;
  events: readonly string[];
  warnings: string[];
}

@Injectable()
export class SubjectsStore {
  constructor(
    private readonly hooks: HooksStore,
    private readonly configs: ConfigCacheStore,
    private readonly services: KindServicesStore,
    private readonly vault: Vault,
    private readonly tools: ToolDirectory,
  ) {}

  async find(tenantId: string, { hookId, hook: draft }: CreateBacktestDto): Promise<Subject> {
    if (draft && hookId === undefined) return this.drafted(tenantId, draft);
    if (draft || hookId === undefined) {
      throw invalidField('hookId', 'give either hookId, for a saved hook, or hook, for a draft');
    }
    const { spec } = await this.hooks.find(tenantId, hookId);
    const hook = (await this.configs.current(tenantId))?.hooks.get(hookId);
    if (!hook) throw notFound('hook', hookId);
    return { hook, events: spec.events, warnings: await filterWarnings(spec, this.tools.finder(tenantId)) };
  }

  private async drafted(tenantId: string, draft: CreateHookDto): Promise<Subject> {
    const { spec, secret, warnings } = await this.check(tenantId, draft);
    return { hook: draftHook(this.vault, tenantId, spec, secret), events: spec.events, warnings };
  }

  private async check(tenantId: string, draft: CreateHookDto): Promise<CheckedHook> {
    try {
      return await checkHook(newHook(draft), this.services.of(tenantId), this.tools.finder(tenantId));
    } catch (error) {
      if (!(error instanceof Problem) || !error.errors) throw error;
      throw invalid(
        error.errors.map(({ path, message }) => ({
          path: `hook.${path}`,
          message: message.startsWith(path) ? `hook.${message}` : `hook: ${message}`,
        })),
      );
    }
  }
}

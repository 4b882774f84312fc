import { Inject, Injectable } from '@nestjs/common';
import { LRUCache } from 'lru-cache';
import { type KindServices, type Runs, Sandbox } from '#hooks';
import type { Settings } from '#platform';
import { AgentsStore } from '../../agents/agents/agents.store.js';
import { RemindersStore } from '../reminders/reminders.store.js';
import { SETTINGS } from '../../infra/tokens.js';
import { TokenBudgetStore } from '../../tenancy/usage/token-budget.store.js';
import { UsersStore } from '../../tenancy/users/users.store.js';
import { ConfigCacheStore } from '../../tenancy/configuration/config-cache.store.js';
import { EgressStore } from '../../tenancy/configuration/egress.store.js';

const MAX_KEPT = 10_000;

/** What the kinds of one tenant's hooks may use. */
@Injectable()
export class KindServicesStore {
  /** Set by the HookRunsService. */
  runs!: Runs;
  /** Set by the ChannelSenderService. */
  sendToChannel!: KindServices['sendToChannel'];
  /** Every attempt asks for them. They hold no configuration, so they never go out of date. */
  private readonly kept = new LRUCache<string, KindServices>({ max: MAX_KEPT });

  constructor(
    private readonly egress: EgressStore,
    private readonly sandbox: Sandbox,
    private readonly configs: ConfigCacheStore,
    private readonly reminders: RemindersStore,
    private readonly budgets: TokenBudgetStore,
    private readonly agents: AgentsStore,
    private readonly users: UsersStore,
    @Inject(SETTINGS) private readonly settings: Settings,
  ) {}

  of(tenantId: string): KindServices {
    let services = this.kept.get(tenantId);
    if (!services) this.kept.set(tenantId, (services = this.make(tenantId)));
    return services;
  }

  private make(tenantId: string): KindServices {
    const { egress } = this;
    return {
      tenantId,
      get egress(): KindServices['egress'] {
        return egress.of(tenantId);
      },
      limits: this.settings.limits,
      runScript: (request) => this.sandbox.run(tenantId, request),
      tokens: { request: (request) => this.budgets.request(tenantId, request) },
      runs: this.runs,
      users: this.users.lentTo(tenantId),
      sendToChannel: (call) => this.sendToChannel(call),
      hasAgent: (name) => this.agents.has(tenantId, name),
      // Whoever runs or saves a hook has just loaded the configuration, so the cached one is as new as the hook.
      connection: async (name) =>
        (this.configs.cached(tenantId) ?? (await this.configs.current(tenantId)))?.connections.get(name),
      remind: (hookId, sessionKey, afterMs) =>
        afterMs === null
          ? this.reminders.clear(tenantId, hookId, sessionKey)
          : this.reminders.set(tenantId, hookId, sessionKey, afterMs),
    };
  }
}

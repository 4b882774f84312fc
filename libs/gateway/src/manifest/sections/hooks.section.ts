import { Inject, Injectable } from '@nestjs/common';
import { HIDDEN } from '#hooks';
import type { Settings, Transaction } from '#platform';
import { DeliveryAnnouncer, DeliveriesStore, HookStatesStore, KindServicesStore } from '../../delivery/index.js';
import {
  type CheckedHook,
  checkHook,
  CreateHookDto,
  hiddenConfig,
  type HookSpec,
  HooksStore,
  newHook,
  replacedHook,
  shortestHook,
  type StoredHook,
  ToolDirectory,
} from '../../hooks/index.js';
import { SETTINGS } from '../../infra/index.js';
import type { ConfigTransaction } from '../../tenancy/index.js';
import type { Outlook } from '../outlook.js';
import type { Checked, Created, Section, View, Writes } from '../section.js';
import { servicesIn, toolSourcesIn } from './config-references.js';
import { checkSameKind } from './same-kind.js';

@Injectable()
export class HooksSection implements Section<CreateHookDto, StoredHook, CheckedHook> {
  static readonly key = 'hooks';
  static readonly resource = 'hook';
  static readonly shape = CreateHookDto;
  readonly limit: number;

  constructor(
    private readonly hooks: HooksStore,
    private readonly states: HookStatesStore,
    private readonly deliveries: DeliveriesStore,
    private readonly services: KindServicesStore,
    private readonly announcer: DeliveryAnnouncer,
    private readonly tools: ToolDirectory,
    @Inject(SETTINGS) settings: Settings,
  ) {
    this.limit = settings.limits.hooksPerTenant;
  }

  load(transaction: Transaction, tenantId: string): Promise<StoredHook[]> {
    return this.hooks.all(tenantId, transaction);
  }

  nameOf({ spec }: StoredHook): string {
    return spec.name;
  }

  view(stored: StoredHook): View {
    return viewOf(stored.spec, this.secretOf(stored));
  }

  export({ spec }: StoredHook): object {
    return shortestHook(spec);
  }

  async check(entry: CreateHookDto, stored: StoredHook | undefined, outlook: Outlook): Promise<Checked<CheckedHook>> {
    checkSameKind(entry, stored?.spec);
    const secret = stored && this.secretOf(stored);
    const services = servicesIn(outlook, this.services);
    const spec = stored ? replacedHook(stored.spec, entry, secret) : newHook(entry);
    const wanted = await checkHook(
      spec,
      services,
      () => this.tools.from(outlook.tenantId, toolSourcesIn(outlook)),
      stored?.spec,
    );
    return { wanted, view: viewOf(wanted.spec, wanted.secret ?? secret), warnings: wanted.warnings };
  }

  async write(
    transaction: ConfigTransaction,
    tenantId: string,
    { remove, update, create }: Writes<StoredHook, CheckedHook>,
  ): Promise<Created[]> {
    const touched = [...remove, ...update.map(({ stored }) => stored)].map(({ id }) => id);
    await this.states.lockAgainstClaims(transaction, touched);
    await this.hooks.removeMany(transaction, remove);
    await this.hooks.updateMany(transaction, update);
    const created = await this.hooks.insertMany(transaction, tenantId, create);
    // A secret that the manifest gave is not repeated, since plans end up in build logs.
    return created.map(({ id, secret }, index) => (create[index]?.secret === undefined ? { id, secret } : { id }));
  }

  async committed(tenantId: string, { remove, update }: Writes<StoredHook, CheckedHook>): Promise<void> {
    this.announcer.announce(update.map(({ stored }) => ({ tenantId, hookId: stored.id })));
    for (const { id } of remove) await this.deliveries.cancelAll(tenantId, { hookId: id });
  }

  private secretOf(stored: StoredHook): string | undefined {
    return this.hooks.secretsOf(stored)[0]?.secret;
  }
}

function viewOf(spec: HookSpec, secret?: string): View {
  const shown = hiddenConfig(spec);
  return {
    clear: { ...spec, config: { ...spec.config, ...(secret && { secret }) } },
    shown: { ...spec, config: { ...shown, ...(secret && { secret: HIDDEN }) } },
  };
}

import { Inject, Injectable } from '@nestjs/common';
import type { HttpToolSpec } from '#agent';
import type { Settings, Transaction } from '#platform';
import {
  changedTool,
  checkInputSchema,
  checkTool,
  CreateToolDto,
  hiddenTool,
  newTool,
  type StoredTool,
  TOOL_DEFAULTS,
  ToolsStore,
} from '../../agents/index.js';
import { SETTINGS } from '../../infra/index.js';
import { changedFields, changedPart, type ConfigTransaction, EgressStore } from '../../tenancy/index.js';
import type { Outlook } from '../outlook.js';
import type { Checked, Created, Section, View, Writes } from '../section.js';

interface Wanted {
  spec: HttpToolSpec;
  hasOwnSecret: boolean;
}

@Injectable()
export class ToolsSection implements Section<CreateToolDto, StoredTool, Wanted> {
  static readonly key = 'tools';
  static readonly resource = 'tool';
  static readonly shape = CreateToolDto;
  readonly limit: number;

  constructor(
    private readonly tools: ToolsStore,
    private readonly egress: EgressStore,
    @Inject(SETTINGS) settings: Settings,
  ) {
    this.limit = settings.limits.toolsPerTenant;
  }

  load(transaction: Transaction, tenantId: string): Promise<StoredTool[]> {
    return this.tools.all(tenantId, transaction);
  }

  nameOf({ spec }: StoredTool): string {
    return spec.name;
  }

  view({ spec }: StoredTool): View {
    return viewOf(spec);
  }

  export({ spec }: StoredTool): object {
    const { name, description, url, secret: _, ...rest } = hiddenTool(spec);
    return { name, description, url, ...changedPart(TOOL_DEFAULTS, rest) };
  }

  /** An entry with no secret keeps the one that its tool has. */
  async check(entry: CreateToolDto, stored: StoredTool | undefined, outlook: Outlook): Promise<Checked<Wanted>> {
    const spec = stored ? changedTool(stored.spec, { ...TOOL_DEFAULTS, ...entry }) : newTool(entry);
    if (!stored || changedFields(stored.spec, spec).length > 0) {
      checkTool(spec, this.egress.of(outlook.tenantId));
      await checkInputSchema(entry.inputSchema);
    }
    return { wanted: { spec, hasOwnSecret: entry.secret !== undefined }, view: viewOf(spec) };
  }

  async write(
    transaction: ConfigTransaction,
    tenantId: string,
    { remove, update, create }: Writes<StoredTool, Wanted>,
  ): Promise<Created[]> {
    for (const stored of remove) await this.tools.remove(transaction, stored);
    for (const { stored, wanted } of update) await this.tools.update(transaction, stored, wanted.spec);
    const created: Created[] = [];
    for (const { spec, hasOwnSecret } of create) {
      const { id } = await this.tools.insert(transaction, tenantId, spec);
      created.push(hasOwnSecret ? { id } : { id, secret: spec.secret });
    }
    return created;
  }
}

function viewOf(spec: HttpToolSpec): View {
  return { clear: spec, shown: hiddenTool(spec) };
}

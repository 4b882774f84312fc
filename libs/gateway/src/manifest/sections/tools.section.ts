import { Inject, Injectable } from '@nestjs/common';
import type { HttpToolSpec } from '#agent';
import type { Settings } from '#platform';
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
import { changedFields, pickChanged, EgressStore } from '../../tenancy/index.js';
import type { PlannedState } from '../planning/planned-state.js';
import { type CheckedEntry, StoreSection } from './section.js';

@Injectable()
export class ToolsSection extends StoreSection<StoredTool> {
  static readonly key = 'tools';
  static readonly resource = 'tool';
  static readonly shape = CreateToolDto;
  readonly limit: number;
  protected override readonly hideSecrets = hiddenTool;

  constructor(
    tools: ToolsStore,
    private readonly egress: EgressStore,
    @Inject(SETTINGS) settings: Settings,
  ) {
    super(tools);
    this.limit = settings.limits.toolsPerTenant;
  }

  export({ spec }: StoredTool): object {
    const { name, description, url, secret: _, ...rest } = hiddenTool(spec);
    return { name, description, url, ...pickChanged(TOOL_DEFAULTS, rest) };
  }

  /** An entry with no secret keeps the one that its tool has. */
  async check(entry: CreateToolDto, state: PlannedState, stored?: StoredTool): Promise<CheckedEntry<HttpToolSpec>> {
    const spec = stored ? changedTool(stored.spec, { ...TOOL_DEFAULTS, ...entry }) : newTool(entry);
    if (!stored || changedFields(stored.spec, spec).length > 0) {
      checkTool(spec, this.egress.of(state.tenantId));
      await checkInputSchema(entry.inputSchema);
    }
    return { spec, generatedSecret: entry.secret === undefined ? spec.secret : undefined };
  }
}

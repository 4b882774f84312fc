import { Controller, Get, Post } from '@nestjs/common';
import { BUILT_IN_TYPES, NOTICE_TYPES, schemaName } from '#contracts';
import { KINDS } from '#hooks';
import { CallerGone, Documented, Input } from '../../infra/index.js';
import { type Caller, CurrentCaller, Requires } from '../../tenancy/index.js';
import { defaultsFor } from '../hook-spec.js';
import { HooksStore } from '../hooks.store.js';
import { FilterPreviewService } from './filter-preview.service.js';
import { BacklogsDto, FilterPreviewDto, HookKindDto, HookOptionsDto, PreviewFilterDto } from './hook-aids.dto.js';

/** Routes for the dashboard's hook editor and list: the kinds, a filter's preview, and each hook's backlog. */
@Controller('v1/hooks')
export class HookAidsController {
  constructor(
    private readonly previews: FilterPreviewService,
    private readonly hooks: HooksStore,
  ) {}

  @Get('options')
  @Requires('read')
  @Documented({ summary: 'List the kinds of hook and the known event types', returns: HookOptionsDto })
  options(): HookOptionsDto {
    return { kinds: describeKinds(), eventTypes: [...BUILT_IN_TYPES, ...NOTICE_TYPES] };
  }

  @Get('backlogs')
  @Requires('read')
  @Documented({ summary: "Count each hook's pending deliveries", returns: BacklogsDto })
  async listBacklogs(@CurrentCaller() caller: Caller): Promise<BacklogsDto> {
    return { items: await this.hooks.backlogs(caller.tenantId) };
  }

  @Post('filter-preview')
  @Requires('read')
  @Documented({
    summary: 'Try a filter on recent events',
    description: 'It stores nothing.',
    returns: FilterPreviewDto,
  })
  previewFilter(
    @CurrentCaller() caller: Caller,
    @Input(PreviewFilterDto) request: PreviewFilterDto,
    @CallerGone() gone: AbortSignal,
  ): Promise<FilterPreviewDto> {
    return this.previews.preview(caller.tenantId, request, gone);
  }
}

function describeKinds(): HookKindDto[] {
  return KINDS.map((kind) => ({
    name: kind.name,
    description: kind.description,
    configSchema: schemaName(kind.config),
    signs: kind.signs ?? false,
    local: kind.local ?? false,
    startsRuns: kind.startsRuns ?? false,
    modes: kind.modes.map((mode) => ({ mode, ...defaultsFor(kind, mode) })),
    defaultMode: kind.defaultMode ?? null,
  }));
}

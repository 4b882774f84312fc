import { Controller, Get, Post } from '@nestjs/common';
import { BUILT_IN_TYPES, NOTICE_TYPES } from '#contracts';
import { CallerGone, Documented, Input } from '../infra/index.js';
import { type Caller, CurrentCaller, Requires } from '../tenancy/index.js';
import { BacklogsStore } from './backlogs.store.js';
import { FilterPreviewService } from './filter-preview.service.js';
import { BacklogsDto, FilterPreviewDto, HookOptionsDto, PreviewFilterDto } from './hook-aids.dto.js';
import { hookKinds } from './hook-kinds.js';

/** What an editor of hooks needs besides the hooks. */
@Controller('v1/hooks')
export class HookAidsController {
  constructor(
    private readonly previews: FilterPreviewService,
    private readonly backlogs: BacklogsStore,
  ) {}

  @Get('options')
  @Requires('read')
  @Documented({ summary: 'List the kinds of hook and the known event types', returns: HookOptionsDto })
  options(): HookOptionsDto {
    return { kinds: hookKinds(), eventTypes: [...BUILT_IN_TYPES, ...NOTICE_TYPES] };
  }

  @Get('backlogs')
  @Requires('read')
  @Documented({ summary: "Count each hook's pending deliveries", returns: BacklogsDto })
  async listBacklogs(@CurrentCaller() caller: Caller): Promise<BacklogsDto> {
    return { items: await this.backlogs.list(caller.tenantId) };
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

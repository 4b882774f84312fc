import { Controller, Delete, Get, Param } from '@nestjs/common';
import { Json } from '#contracts';
import { CallerGone, QueryInput, Documented, type Page, pageShape } from '../../infra/index.js';
import { type Caller, CurrentCaller, type KeyHolder, Requires } from '../../tenancy/index.js';
import { ErasureService } from '../erasure/erasure.service.js';
import { EventDto, eventJson, EventQuery, FollowedEventsDto, FollowQuery, PayloadDto } from './events.dto.js';
import { EventsStore } from './events.store.js';
import { type FollowResult, FollowService } from './follow.service.js';
import { EventSearchService } from './search.service.js';

@Controller('v1/events')
export class EventsController {
  constructor(
    private readonly events: EventsStore,
    private readonly following: FollowService,
    private readonly search: EventSearchService,
    private readonly erasure: ErasureService,
  ) {}

  @Get()
  @Requires('read')
  @Documented({
    summary: 'List events, newest first',
    description:
      'A page ends early once it holds 8 MiB. With `text`, one request searches at most 5,000 events and 8 MiB, so a page can be empty and still have a `nextCursor`.',
    returns: pageShape(EventDto),
  })
  list(@CurrentCaller() caller: Caller, @QueryInput(EventQuery) query: EventQuery): Promise<Page<Json>> {
    return this.search.list(caller.tenantId, query);
  }

  @Get('follow')
  @Requires('read')
  @Documented({
    summary: 'Follow new events',
    description:
      'Gives each event after the cursor once, in the order of acceptance. One answer passes over at most 10,000 events and holds at most 8 MiB.',
    returns: FollowedEventsDto,
  })
  follow(
    @CurrentCaller() caller: KeyHolder,
    @QueryInput(FollowQuery) query: FollowQuery,
    @CallerGone() gone: AbortSignal,
  ): Promise<FollowResult> {
    return this.following.follow(caller, query, gone);
  }

  @Get(':id')
  @Requires('read')
  @Documented({ summary: 'Get an event with its trace', returns: EventDto })
  async find(@CurrentCaller() caller: Caller, @Param('id') id: string): Promise<Json> {
    return eventJson(await this.events.find(caller.tenantId, id));
  }

  @Delete(':id')
  @Requires('manage', { lane: 'bulk' })
  @Documented({
    summary: 'Erase an event',
    description:
      'Removes it with its deliveries (also pending ones), its approval, the notices about it, the events and runs that hooks made of it, and the run whose input it is.',
  })
  erase(@CurrentCaller() caller: Caller, @Param('id') id: string): Promise<void> {
    return this.erasure.event(caller, id);
  }

  @Get(':id/payload')
  @Requires('read')
  @Documented({ summary: 'Get an event as hooks receive it', returns: PayloadDto })
  async payload(@CurrentCaller() caller: Caller, @Param('id') id: string): Promise<PayloadDto> {
    const { body } = await this.events.find(caller.tenantId, id);
    return { payload: Json.trusted(Buffer.from(body).toString()) };
  }
}

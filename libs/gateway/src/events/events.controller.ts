import { Controller, Get, Param } from '@nestjs/common';
import type { Json } from '#contracts';
import type { Caller } from '../configuration/config-changes.store.js';
import { CurrentCaller, Requires } from '../http/access.js';
import { Documented } from '../http/documentation.js';
import { Criteria } from '../http/input.js';
import { type Page, pageShape } from '../http/paging.js';
import { eventPage } from './event-page.js';
import { EventDto, eventJson, EventQuery } from './events.dto.js';
import { EventsStore } from './events.store.js';

@Controller('v1/events')
export class EventsController {
  constructor(private readonly events: EventsStore) {}

  @Get()
  @Requires('read')
  @Documented({
    summary: 'List events, newest first',
    description: 'A page ends early once it holds 8 MiB.',
    returns: pageShape(EventDto),
  })
  async list(@CurrentCaller() caller: Caller, @Criteria(EventQuery) query: EventQuery): Promise<Page<Json>> {
    return eventPage(await this.events.list(caller.tenantId, query), query.sessionKey === undefined ? 'id' : 'seq');
  }

  @Get(':id')
  @Requires('read')
  @Documented({ summary: 'Get an event with its trace', returns: EventDto })
  async find(@CurrentCaller() caller: Caller, @Param('id') id: string): Promise<Json> {
    return eventJson(await this.events.find(caller.tenantId, id));
  }
}

import { Controller, Delete, Get, Param, Patch, Post, Req } from '@nestjs/common';
import type { FastifyRequest } from 'fastify';
import { ConnectionTestDto } from '../../hooks/index.js';
import {
  ConditionalCaller,
  Documented,
  Input,
  type Page,
  PageQuery,
  pageShape,
  QueryInput,
} from '../../infra/index.js';
import { type Caller, CurrentCaller, Public, Requires } from '../../tenancy/index.js';
import { ChannelDto, CreateChannelDto, SavedChannelDto, UpdateChannelDto } from './channels.dto.js';
import { ChannelsService } from './channels.service.js';
import { ChannelInboxService } from './inbound/channel-inbox.service.js';

@Controller('v1/channels')
export class ChannelsController {
  constructor(
    private readonly channels: ChannelsService,
    private readonly inbox: ChannelInboxService,
  ) {}

  @Post()
  @Requires('manage')
  @Documented({
    summary: 'Link a chat platform',
    description: 'It connects in the background; `state` says how that goes.',
    status: 201,
    returns: SavedChannelDto,
    refuses: ['already_exists', 'limit_reached'],
  })
  create(
    @CurrentCaller() caller: Caller,
    @Input(CreateChannelDto) request: CreateChannelDto,
  ): Promise<SavedChannelDto> {
    return this.channels.create(caller, request);
  }

  @Get()
  @Requires('read')
  @Documented({ summary: 'List channels', returns: pageShape(ChannelDto) })
  list(@CurrentCaller() caller: Caller, @QueryInput(PageQuery) query: PageQuery): Promise<Page<ChannelDto>> {
    return this.channels.list(caller, query);
  }

  @Get(':id')
  @Requires('read')
  @Documented({ summary: 'Get a channel', returns: ChannelDto })
  find(@CurrentCaller() caller: Caller, @Param('id') id: string): Promise<ChannelDto> {
    return this.channels.find(caller, id);
  }

  @Patch(':id')
  @Requires('manage')
  @Documented({
    summary: 'Change a channel',
    description: 'A new address in `config` needs the secrets again.',
    returns: SavedChannelDto,
    refuses: ['already_exists'],
  })
  update(
    @ConditionalCaller() caller: Caller,
    @Param('id') id: string,
    @Input(UpdateChannelDto) request: UpdateChannelDto,
  ): Promise<SavedChannelDto> {
    return this.channels.update(caller, id, request);
  }

  @Delete(':id')
  @Requires('manage')
  @Documented({ summary: 'Delete a channel, and cancel what it has yet to send' })
  remove(@CurrentCaller() caller: Caller, @Param('id') id: string): Promise<void> {
    return this.channels.remove(caller, id);
  }

  @Post(':id/test')
  @Requires('manage', { lane: 'remote' })
  @Documented({
    summary: 'Test a channel',
    description: 'Connects now, and writes to no chat. The answer is 200 whatever is found.',
    returns: ConnectionTestDto,
  })
  test(@CurrentCaller() caller: Caller, @Param('id') id: string): Promise<ConnectionTestDto> {
    return this.channels.test(caller, id);
  }

  @Post(':id/webhook')
  @Public()
  @Documented({
    summary: "Take a platform's report",
    description: "For the platform to call. It takes no key: the channel's secret proves the sender.",
    refuses: ['unauthorized', 'too_large', 'unsupported_media_type', 'unavailable'],
  })
  report(@Param('id') id: string, @Req() { headers, url, body }: FastifyRequest): Promise<void> {
    const query = new URLSearchParams(/\?(.*)/.exec(url)?.[1]);
    return this.inbox.receiveWebhook(id, { headers, query, body: (body as Buffer | undefined) ?? Buffer.alloc(0) });
  }
}

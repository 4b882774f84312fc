import { Controller, Delete, Get, Param, Patch, Post } from '@nestjs/common';
import {
  ConditionalCaller,
  QueryInput,
  Documented,
  Input,
  type Page,
  PageQuery,
  pageShape,
} from '../../infra/index.js';
import { CurrentCaller, Requires } from '../auth/access.js';
import type { Caller } from '../configuration/config-changes.store.js';
import { CreateKeyDto, KeyDto, NewKeyDto, UpdateKeyDto } from './keys.dto.js';
import { KeysService } from './keys.service.js';

@Controller('v1/keys')
export class KeysController {
  constructor(private readonly keys: KeysService) {}

  @Post()
  @Requires('manage')
  @Documented({ summary: 'Make a key', status: 201, returns: NewKeyDto, refuses: ['limit_reached'] })
  create(@CurrentCaller() caller: Caller, @Input(CreateKeyDto) request: CreateKeyDto): Promise<NewKeyDto> {
    return this.keys.create(caller, request);
  }

  @Get()
  @Requires('read')
  @Documented({ summary: 'List keys', returns: pageShape(KeyDto) })
  list(@CurrentCaller() caller: Caller, @QueryInput(PageQuery) query: PageQuery): Promise<Page<KeyDto>> {
    return this.keys.list(caller, query);
  }

  @Get(':id')
  @Requires('read')
  @Documented({ summary: 'Get a key', returns: KeyDto })
  find(@CurrentCaller() caller: Caller, @Param('id') id: string): Promise<KeyDto> {
    return this.keys.find(caller, id);
  }

  @Patch(':id')
  @Requires('manage')
  @Documented({ summary: "Change a key's name or scopes", returns: KeyDto })
  update(
    @ConditionalCaller() caller: Caller,
    @Param('id') id: string,
    @Input(UpdateKeyDto) request: UpdateKeyDto,
  ): Promise<KeyDto> {
    return this.keys.update(caller, id, request);
  }

  @Delete(':id')
  @Requires('manage')
  @Documented({ summary: 'Revoke a key', description: 'It stops working at once, in every process.' })
  revoke(@CurrentCaller() caller: Caller, @Param('id') id: string): Promise<void> {
    return this.keys.revoke(caller, id);
  }
}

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
import { CurrentCaller, Requires, RequiresAdmin } from '../auth/access.js';
import { ADMIN } from '../auth/authenticator.js';
import type { Caller } from '../configuration/config-changes.store.js';
import type { Precondition } from '../configuration/resources.js';
import { CreateTenantDto, NewTenantDto, TenantDto, UpdateSettingsDto, UpdateTenantDto } from './tenants.dto.js';
import { TenantsService } from './tenants.service.js';

@Controller('v1/tenants')
export class TenantsController {
  constructor(private readonly tenants: TenantsService) {}

  @Post()
  @RequiresAdmin()
  @Documented({
    summary: 'Make a tenant and its first key',
    status: 201,
    returns: NewTenantDto,
    refuses: ['already_exists'],
  })
  create(@Input(CreateTenantDto) request: CreateTenantDto): Promise<NewTenantDto> {
    return this.tenants.create(request);
  }

  @Get()
  @RequiresAdmin()
  @Documented({ summary: 'List tenants', returns: pageShape(TenantDto) })
  list(@QueryInput(PageQuery) query: PageQuery): Promise<Page<TenantDto>> {
    return this.tenants.list(query);
  }

  @Get(':id')
  @RequiresAdmin()
  @Documented({ summary: 'Get a tenant by id or externalId', returns: TenantDto })
  find(@Param('id') id: string): Promise<TenantDto> {
    return this.tenants.find(id);
  }

  @Patch(':id')
  @RequiresAdmin()
  @Documented({ summary: 'Change a tenant', returns: TenantDto, refuses: ['already_exists'] })
  update(
    @ConditionalCaller() { ifMatch }: Precondition,
    @Param('id') id: string,
    @Input(UpdateTenantDto) request: UpdateTenantDto,
  ): Promise<TenantDto> {
    return this.tenants.update({ actor: ADMIN, ifMatch }, id, request);
  }

  @Delete(':id')
  @RequiresAdmin()
  @Documented({ summary: 'Delete a tenant and all that it owns' })
  remove(@Param('id') id: string): Promise<void> {
    return this.tenants.remove(ADMIN, id);
  }
}

/** The same tenant, as its own keys see and change it. */
@Controller('v1/settings')
export class SettingsController {
  constructor(private readonly tenants: TenantsService) {}

  @Get()
  @Requires('read')
  @Documented({ summary: "Get the key's own tenant", returns: TenantDto })
  find(@CurrentCaller() caller: Caller): Promise<TenantDto> {
    return this.tenants.find(caller.tenantId);
  }

  @Patch()
  @Requires('manage')
  @Documented({
    summary: "Turn all hooks off or on, or set retention, the token budget or the bot's admins",
    returns: TenantDto,
  })
  update(
    @ConditionalCaller() caller: Caller,
    @Input(UpdateSettingsDto) request: UpdateSettingsDto,
  ): Promise<TenantDto> {
    return this.tenants.updateSettings(caller, request);
  }
}

import { Controller, Get, Patch } from '@nestjs/common';
import { ConditionalCaller, Documented, Input } from '../../infra/index.js';
import { CurrentCaller, Requires } from '../auth/access.js';
import type { Caller } from '../configuration/config-changes.store.js';
import { TenantDto, UpdateSettingsDto } from './tenants.dto.js';
import { TenantsService } from './tenants.service.js';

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

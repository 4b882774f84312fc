import { Controller, Delete, Get, Ip, Param, Patch, Post, UseGuards } from '@nestjs/common';
import {
  CallerGone,
  ConditionalCaller,
  QueryInput,
  Documented,
  Input,
  type Page,
  PageQuery,
  pageShape,
  refuseUnexpectedQuery,
} from '../infra/index.js';
import { type Caller, CurrentCaller, type KeyHolder, Public, Requires } from '../tenancy/index.js';
import { DeviceContextStore } from './context/device-context.store.js';
import {
  ContextChangeDto,
  ContextQuery,
  CreatePairingDto,
  DeviceContextDto,
  DeviceDto,
  DeviceQuery,
  PairDto,
  PairedDto,
  PairingDto,
  UpdateDeviceDto,
} from './devices.dto.js';
import { DevicesService } from './devices.service.js';
import { DevicesStore } from './devices.store.js';
import { PairingsService } from './pairings.service.js';

@Controller('v1/devices')
export class DevicesController {
  constructor(
    private readonly devices: DevicesService,
    private readonly store: DevicesStore,
    private readonly contexts: DeviceContextStore,
    private readonly pairings: PairingsService,
  ) {}

  @Post('pairings')
  @Requires('manage')
  @Documented({ summary: 'Make a pairing code', status: 201, returns: PairingDto, refuses: ['limit_reached'] })
  createPairing(
    @CurrentCaller() caller: KeyHolder,
    @Input(CreatePairingDto) request: CreatePairingDto,
  ): Promise<PairingDto> {
    return this.pairings.create(caller, request);
  }

  @Post('pair')
  @Public()
  @UseGuards(refuseUnexpectedQuery)
  @Documented({
    summary: 'Exchange a pairing code for a key',
    status: 201,
    returns: PairedDto,
    refuses: ['unauthorized', 'limit_reached', 'rate_limited', 'unavailable'],
  })
  pair(@Input(PairDto) request: PairDto, @Ip() address: string): Promise<PairedDto> {
    return this.pairings.pair(request, address);
  }

  @Get()
  @Requires('read')
  @Documented({ summary: 'List devices', returns: pageShape(DeviceDto) })
  list(@CurrentCaller() caller: Caller, @QueryInput(DeviceQuery) query: DeviceQuery): Promise<Page<DeviceDto>> {
    return this.store.list(caller.tenantId, query);
  }

  @Get(':id')
  @Requires('read')
  @Documented({ summary: 'Get a device', returns: DeviceDto })
  find(@CurrentCaller() caller: Caller, @Param('id') id: string): Promise<DeviceDto> {
    return this.store.find(caller.tenantId, id);
  }

  @Patch(':id')
  @Requires('manage')
  @Documented({ summary: 'Rename a device', returns: DeviceDto })
  update(
    @ConditionalCaller() caller: Caller,
    @Param('id') id: string,
    @Input(UpdateDeviceDto) request: UpdateDeviceDto,
  ): Promise<DeviceDto> {
    return this.devices.update(caller, id, request);
  }

  @Delete(':id')
  @Requires('manage')
  @Documented({
    summary: 'Delete a device',
    description: 'Its socket closes and its context goes. A key that pairing made is revoked with its last device.',
  })
  remove(@CurrentCaller() caller: Caller, @Param('id') id: string): Promise<void> {
    // Erases even if the device is gone already, so that an interrupted removal can be finished by repeating it.
    return this.devices.remove(caller, id).finally(() => this.devices.eraseShared(caller, [id]));
  }

  @Get(':id/context')
  @Requires('read')
  @Documented({ summary: "Get a device's context, or wait for it to change", returns: DeviceContextDto })
  context(
    @CurrentCaller() caller: KeyHolder,
    @Param('id') id: string,
    @QueryInput(ContextQuery) query: ContextQuery,
    @CallerGone() gone: AbortSignal,
  ): Promise<DeviceContextDto> {
    return this.devices.context(caller, id, query, gone);
  }

  @Get(':id/context/history')
  @Requires('read')
  @Documented({ summary: "List the latest changes of a device's context", returns: pageShape(ContextChangeDto) })
  history(
    @CurrentCaller() caller: Caller,
    @Param('id') id: string,
    @QueryInput(PageQuery) query: PageQuery,
  ): Promise<Page<ContextChangeDto>> {
    return this.contexts.history(caller.tenantId, id, query);
  }
}

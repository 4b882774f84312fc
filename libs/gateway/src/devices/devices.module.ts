import { Module } from '@nestjs/common';
import { EventsModule } from '../events/index.js';
import { InfraModule } from '../infra/index.js';
import { TenancyModule } from '../tenancy/index.js';
import { ConnectedDevicesService } from './connected-devices.service.js';
import { ContextChangesService } from './context/context-changes.service.js';
import { DeviceContextStore } from './context/device-context.store.js';
import { DeviceConnectionsStore } from './device-connections.store.js';
import { DeviceSocketsService } from './device-sockets.service.js';
import { DevicesController } from './devices.controller.js';
import { DevicesService } from './devices.service.js';
import { DevicesStore } from './devices.store.js';
import { PairingsService } from './pairings.service.js';

/** What every process has. */
@Module({
  imports: [TenancyModule],
  providers: [DeviceContextStore, DevicesStore],
  exports: [DeviceContextStore, DevicesStore],
})
export class DevicesModule {}

/** The routes, in an api process. */
@Module({
  imports: [InfraModule, TenancyModule, EventsModule, DevicesModule],
  controllers: [DevicesController],
  providers: [
    ContextChangesService,
    DeviceConnectionsStore,
    ConnectedDevicesService,
    DeviceSocketsService,
    DevicesService,
    PairingsService,
  ],
})
export class DevicesApiModule {}

import { Module } from '@nestjs/common';
import { DeviceConnectionsStore } from '../devices/device-connections.store.js';
import { DevicesController } from '../devices/devices.controller.js';
import { DevicesService } from '../devices/devices.service.js';
import { PairingsService } from '../devices/pairings.service.js';
import { PairingsStore } from '../devices/pairings.store.js';
import { ContextChangesService } from '../devices/context-changes.service.js';
import { DeviceRosterService } from '../devices/device-roster.service.js';
import { DeviceSocketsService } from '../devices/device-sockets.service.js';

@Module({
  controllers: [DevicesController],
  providers: [
    ContextChangesService,
    DeviceConnectionsStore,
    DeviceRosterService,
    DeviceSocketsService,
    DevicesService,
    PairingsService,
    PairingsStore,
  ],
})
export class DevicesModule {}

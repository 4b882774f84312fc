import { Module } from '@nestjs/common';
import { DispatcherService } from '../pipeline/delivery/dispatcher.service.js';
import { SweeperService } from '../pipeline/delivery/sweeper.service.js';
import { HousekeepingService } from '../pipeline/housekeeping.service.js';

/** Makes a process a worker. */
@Module({ providers: [DispatcherService, SweeperService, HousekeepingService] })
export class DeliveryModule {}

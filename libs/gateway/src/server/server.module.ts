import { Module } from '@nestjs/common';
import { AdaptersModule } from '../adapters/index.js';
import { AgentsApiModule, AgentsWorkerModule } from '../agents/index.js';
import { CatalogApiModule } from '../catalog/index.js';
import { ChatApiModule, ChatModule, ChatWorkerModule } from '../chat/index.js';
import { CustomersApiModule, CustomersModule } from '../customers/index.js';
import { DeliveryApiModule, DeliveryModule, DeliveryWorkerModule } from '../delivery/index.js';
import { DevicesApiModule } from '../devices/index.js';
import { EventsApiModule } from '../events/index.js';
import { HooksApiModule } from '../hooks/index.js';
import { HousekeepingRunner, InfraModule } from '../infra/index.js';
import { ManifestModule } from '../manifest/index.js';
import { McpApiModule, McpModule, ProxyModule } from '../proxy/index.js';
import { SchedulesApiModule, SchedulesWorkerModule } from '../schedules/index.js';
import { TenancyApiModule } from '../tenancy/index.js';
import { OperationsController } from './monitoring/operations.controller.js';
import { OperationsService } from './monitoring/operations.service.js';
import { PortsModule } from './ports.module.js';
import { RoutinesService } from './routines.service.js';

/** What every process has: health, metrics, and all that an event may need on its way. */
@Module({
  imports: [ChatModule, CustomersModule, DeliveryModule, McpModule, PortsModule],
  controllers: [OperationsController],
  providers: [OperationsService, RoutinesService],
})
export class ServerModule {}

/** Makes a process an api. */
@Module({
  imports: [
    TenancyApiModule,
    DeliveryApiModule,
    EventsApiModule,
    AdaptersModule,
    ProxyModule,
    McpApiModule,
    HooksApiModule,
    CatalogApiModule,
    CustomersApiModule,
    SchedulesApiModule,
    DevicesApiModule,
    AgentsApiModule,
    ChatApiModule,
    ManifestModule,
  ],
})
export class ApiRoleModule {}

/**
 * Makes a process a hook worker. Nest stops these imports from last to first. Deliveries come last in the list, so that
 * none is claimed while schedules and chat messages get their grace periods.
 */
@Module({
  imports: [InfraModule, SchedulesWorkerModule, ChatWorkerModule, DeliveryWorkerModule],
  providers: [HousekeepingRunner],
})
export class HookWorkerRoleModule {}

/** Makes a process an agent worker. */
@Module({ imports: [SchedulesWorkerModule, AgentsWorkerModule] })
export class AgentWorkerRoleModule {}

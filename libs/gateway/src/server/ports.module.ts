import { Global, Module } from '@nestjs/common';
import { AgentsModule, HookRunsService, RunEraserStore, ToolCatalogService } from '../agents/index.js';
import { ChannelSenderService, ChatModule, MessageQueueStore } from '../chat/index.js';
import { ChannelSender, EventPublisher, HookRuns, NoticesStore } from '../delivery/index.js';
import { DeviceContextStore, DevicesModule, DevicesService } from '../devices/index.js';
import { DATA_ERASERS, type DataEraser, DeletedTenantsStore, EventPublisherService } from '../events/index.js';
import { ToolDirectory } from '../hooks/index.js';
import { lateBinding } from '../infra/index.js';
import { DeviceEraser, NoticePublisher, TenantEraser } from '../tenancy/index.js';

const PORTS = [
  lateBinding(NoticePublisher, NoticesStore, ['raise', 'announce']),
  lateBinding(TenantEraser, DeletedTenantsStore, ['purge']),
  lateBinding(DeviceEraser, DevicesService, ['eraseShared']),
  lateBinding(EventPublisher, EventPublisherService, ['raise']),
  lateBinding(HookRuns, HookRunsService, ['start', 'wait', 'cancel', 'hasAgent']),
  lateBinding(ChannelSender, ChannelSenderService, ['send']),
  lateBinding(ToolDirectory, ToolCatalogService, ['finder', 'from']),
  {
    provide: DATA_ERASERS,
    // Messages come first, since a message may start a run.
    inject: [MessageQueueStore, RunEraserStore, DeviceContextStore],
    useFactory: (...erasers: DataEraser[]): DataEraser[] => erasers,
  },
];

/**
 * Every way in which a lower room calls a higher one. The lower room declares an interface (a port), the higher room
 * implements it, and this list joins the two.
 */
@Global()
@Module({ imports: [DevicesModule, AgentsModule, ChatModule], providers: PORTS, exports: PORTS })
export class PortsModule {}

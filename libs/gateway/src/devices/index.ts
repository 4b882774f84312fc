// Pairs desktop agents, holds their sockets, and turns their context into events.

export { DeviceContextStore } from './context/device-context.store.js';
export { DevicesApiModule, DevicesModule } from './devices.module.js';
export { DevicesService } from './devices.service.js';
export { DevicesStore } from './devices.store.js';

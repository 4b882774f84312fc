import { DEVICE_CLOSE_CODES } from '#contracts';
import type { OpenSocket } from '../infra/index.js';
import type { KeyHolder } from '../tenancy/index.js';
import type { DeviceConnection } from './device-connections.store.js';

/** A device whose socket this process holds, or held until a moment ago. */
export interface ConnectedDevice extends DeviceConnection {
  name: string;
  key: KeyHolder;
  socket: OpenSocket;
}

export function closeAsRevoked(socket: OpenSocket): void {
  socket.close(DEVICE_CLOSE_CODES.revoked, 'this device was deleted, or its key was revoked; pair it again');
}

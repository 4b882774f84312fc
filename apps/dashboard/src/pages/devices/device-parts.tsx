import type { ReactNode } from 'react';
import type { Schemas } from '#sdk';
import { Status } from '../../ui/index.js';

const PLATFORMS = new Map(Object.entries({ linux: 'Linux', win32: 'Windows', darwin: 'macOS' }));

export function platformName(platform: string): string {
  return PLATFORMS.get(platform) ?? platform;
}

export function DeviceStatus({ device: { online, paused } }: { device: Schemas['Device'] }): ReactNode {
  return <Status value={online ? (paused ? 'paused' : 'online') : 'offline'} />;
}

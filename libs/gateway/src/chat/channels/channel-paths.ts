import { type ChannelSpec, platformOf } from './channel-spec.js';

export function webhookPath(id: string): string {
  return `/v1/channels/${id}/webhook`;
}

export function socketPath(id: string): string {
  return `/v1/channels/${id}/socket`;
}

/** What the platform must be told, after this server's address. */
export function reportPath({ id, spec }: { id: string; spec: ChannelSpec }): string | null {
  const transport = platformOf(spec).transport(spec.config);
  return { webhook: webhookPath(id), socket: socketPath(id), polling: null }[transport];
}

/** Under which the relay knows a channel's socket. */
export function socketName(id: string): string {
  return `channel:${id}`;
}

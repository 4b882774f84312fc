import { useGet } from '../api/queries.js';

export function useChannels(): { id: string; name: string; hookId: string }[] {
  return useGet('/v1/channels', { query: { limit: 1000 } }).data?.items ?? [];
}

/** A channel's sessions are keyed `<channel id>:<user or group>:<id>`, which reads better with the channel's name. */
export function useSessionName(): (sessionKey: string) => string {
  const channels = useChannels();
  return (sessionKey) => {
    const channel = channels.find(({ id }) => sessionKey.startsWith(`${id}:`));
    return channel ? `${channel.name} · ${sessionKey.split(':').slice(1).join(' ')}` : sessionKey;
  };
}

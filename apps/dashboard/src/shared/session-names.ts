import { sessionKeyOf, sessionName } from '#contracts/display';
import { useGet } from '../api/queries.js';

export function useChannels(): { id: string; name: string; hookId: string }[] {
  return useGet('/v1/channels', { query: { limit: 1000 } }).data?.items ?? [];
}

export function useSessionName(): (sessionKey: string) => string {
  const channels = useChannels();
  return (sessionKey) => sessionName(sessionKey, channels);
}

/** For a filter, in which a session is typed either by its key or as lists show it. */
export function useSessionKey(typed: string | undefined): string | undefined {
  const channels = useChannels();
  return typed && sessionKeyOf(typed, channels);
}

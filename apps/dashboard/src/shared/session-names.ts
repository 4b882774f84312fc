import { sessionKeyOf, sessionName } from '#contracts/display';
import { MAX_PAGE, useGet } from '../api/queries.js';

export function useChannels(): { id: string; name: string; hookId: string }[] {
  return useGet('/v1/channels', MAX_PAGE).data?.items ?? [];
}

export function useSessionName(): (sessionKey: string) => string {
  const channels = useChannels();
  return (sessionKey) => sessionName(sessionKey, channels);
}

/** Resolves what was typed in a filter, either a session key or the name that lists show, to the key. */
export function useSessionKey(typed: string | undefined): string | undefined {
  const channels = useChannels();
  return typed && sessionKeyOf(typed, channels);
}

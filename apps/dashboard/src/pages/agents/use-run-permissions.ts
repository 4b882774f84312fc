import { useGet } from '../../api/queries.js';
import type { RunPermissions } from '../../chat/index.js';
import { useMe } from '../../shell/me.js';

/** Takes the id of the key that started a run. A key with `events` may confirm and stop its own runs. */
export function useRunPermissions(): (ownerId: string) => RunPermissions {
  const { scopes } = useMe();
  const keyId = useGet('/v1/me').data?.id;
  return (ownerId) => {
    const isOwn = ownerId === keyId && scopes.includes('events');
    const approve = scopes.includes('approve');
    return { approve, confirmPlan: approve || isOwn, stop: scopes.includes('manage') || isOwn };
  };
}

import { useEffect, useState } from 'react';
import { tenantIdInUrl } from '../shell/tenant-url.js';
import { writeStorage, readStorage } from '../shell/storage.js';

/** Like `useState`, but saved in sessionStorage; undefined removes it. Remount the component if `name` changes. */
export function useSessionState<Value>(name: string): ReturnType<typeof useState<Value>> {
  // Two tenants may use the same session key or agent name.
  const storageKey = `${tenantIdInUrl() ?? ''}:${name}`;
  const [value, setValue] = useState(
    () => JSON.parse(readStorage('sessionStorage', storageKey) ?? '[]')[0] as Value | undefined,
  );
  useEffect(
    () => writeStorage('sessionStorage', storageKey, value === undefined ? undefined : JSON.stringify([value])),
    [storageKey, value],
  );
  return [value, setValue];
}

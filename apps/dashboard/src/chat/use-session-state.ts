import { useEffect, useState } from 'react';
import { tenantIdInUrl } from '../shell/tenant-url.js';
import { writeStorage, readStorage } from '../shell/storage.js';

/** State that outlives the page, for as long as the tab is open. Key the component by `name`. Undefined forgets it. */
export function useSessionState<Value>(name: string): ReturnType<typeof useState<Value>> {
  // Two tenants may have sessions and agents of one name.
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

import { useEffect, useState } from 'react';
import { tenantInAddress } from '../shell/address.js';
import { store, stored } from '../shell/storage.js';

/** State that outlives the page, for as long as the tab is open. Key the component by `name`. Undefined forgets it. */
export function useKept<Value>(name: string): ReturnType<typeof useState<Value>> {
  // Two tenants may have sessions and agents of one name.
  const place = `${tenantInAddress() ?? ''}:${name}`;
  const [value, setValue] = useState(() => JSON.parse(stored('sessionStorage', place) ?? '[]')[0] as Value | undefined);
  useEffect(
    () => store('sessionStorage', place, value === undefined ? undefined : JSON.stringify([value])),
    [place, value],
  );
  return [value, setValue];
}

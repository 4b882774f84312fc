import type { ReactNode } from 'react';
import type { Tenant } from '../../shell/me.js';
import { openTenant } from '../../shell/visit.js';
import { Button } from '../../ui/index.js';

export function OpenTenant({ tenant, small }: { tenant: Tenant; small?: boolean }): ReactNode {
  return (
    <Button small={small} aria-label={`Open ${tenant.name}`} onClick={() => openTenant(tenant.id)}>
      Open
    </Button>
  );
}

import type { ReactNode } from 'react';
import { useNavigate } from 'react-router';
import { useAction } from '../../api/queries.js';
import type { Tenant } from '../../shell/me.js';
import { chooseTenant } from '../../shell/visit.js';
import { Button } from '../../ui/index.js';

export function OpenTenant({ tenant, small }: { tenant: Tenant; small?: boolean }): ReactNode {
  const navigate = useNavigate();
  const open = useAction(() => chooseTenant(tenant.id), { onDone: () => navigate('/') });
  return (
    <Button small={small} aria-label={`Open ${tenant.name}`} busy={open.isPending} onClick={() => open.mutate()}>
      Open
    </Button>
  );
}

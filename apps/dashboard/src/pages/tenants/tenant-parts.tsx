import type { ReactNode } from 'react';
import type { SchemaFormOptions } from '../../schema-form/index.js';
import type { Tenant } from '../../shell/me.js';
import { openTenant } from '../../shell/auth.js';
import { Button } from '../../ui/index.js';

export function OpenTenantButton({ tenant, small }: { tenant: Tenant; small?: boolean }): ReactNode {
  return (
    <Button small={small} aria-label={`Open ${tenant.name}`} onClick={() => openTenant(tenant.id)}>
      Open
    </Button>
  );
}

/** The omitted fields are set by the tenant itself, under Settings. */
export const TENANT_FORM: SchemaFormOptions = {
  schema: 'CreateTenant',
  omit: ['hooksEnabled', 'botOwners', 'botAdmins'],
  fields: {
    retentionDays: {
      label: 'Days of history',
      hint: "The most that the tenant may keep. Empty: the installation's default.",
    },
    dailyTokenBudget: { hint: 'The most that the tenant may use. Empty: no limit.' },
  },
};

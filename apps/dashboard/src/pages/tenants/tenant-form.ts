import type { SchemaFormOptions } from '../../schema-form/index.js';

/** The rest are the tenant's own to set, under Settings. */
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

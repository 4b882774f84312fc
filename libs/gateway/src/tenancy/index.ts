// Tenants, their keys and sign-ins, their cached configuration, redaction, users, usage and statistics.

export * from './auth/access.js';
export { ADMIN, Authenticator } from './auth/authenticator.js';
export { hideUrlsFromReaders, isUrlField } from './auth/hide-urls.js';
export { RequestMiddleware } from './auth/request-middleware.js';
export * from './configuration/active-hook.js';
export { ConfigCacheStore } from './configuration/config-cache.store.js';
export * from './configuration/config-changes.store.js';
export { EgressStore } from './configuration/egress.store.js';
export { checkReferencesExist, checkUnused } from './configuration/reference-checks.js';
export * from './configuration/references.js';
export * from './configuration/resources.js';
export * from './configuration/tenant-config.js';
export { DeviceEraser } from './keys/keys.service.js';
export { KeysStore } from './keys/keys.store.js';
export * from './notices.js';
export { RecordMask, recordOnlyPatterns } from './redaction/record-mask.js';
export * from './redaction/redaction.service.js';
export { SignInsService } from './sign-ins/sign-ins.service.js';
export { StatsBuffer } from './stats/stats-buffer.js';
export { VerdictCountsDto } from './stats/stats.dto.js';
export * from './stored-events.js';
export { TENANCY_ROUTINES, TenancyApiModule, TenancyModule } from './tenancy.module.js';
export { retentionOf, type RetentionSettings, retentionSql } from './tenants/tenant-limits.js';
export { TenantEraser, TenantsService } from './tenants/tenants.service.js';
export { TokenBudgetStore } from './usage/token-budget.store.js';
export * from './users/legacy-users.js';
export { UsersStore } from './users/users.store.js';

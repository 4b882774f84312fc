// Tenants, their keys and sign-ins, their cached configuration, redaction, users, usage and statistics.

export { type Access, CurrentCaller, type KeyHolder, Public, Requires, RequiresAdmin } from './auth/access.js';
export { ADMIN, Authenticator } from './auth/authenticator.js';
export { Gate } from './auth/gate.js';
export { isUrlField } from './auth/hide-urls.js';
export { openConnection } from './configuration/active-connection.js';
export {
  ActiveHook,
  configOf,
  filterOf,
  type HookRef,
  isDown,
  type SigningSecret,
} from './configuration/active-hook.js';
export { changedFields, changedPart, checkKindStays } from './configuration/changed-fields.js';
export { checkStillThere, checkUnused } from './configuration/check-unused.js';
export { ConfigCacheStore } from './configuration/config-cache.store.js';
export {
  type Caller,
  type ConfigChange,
  ConfigChangesStore,
  type ConfigTransaction,
} from './configuration/config-changes.store.js';
export { ConfigConflictBackoff } from './configuration/config-conflict-backoff.js';
export { EgressStore } from './configuration/egress.store.js';
export { checkCanAdd, checkNameIsFree, whereNamed } from './configuration/named-resources.js';
export { brokenBy, lostCommandNames, type NameChange, type Referrers, whoUses } from './configuration/references.js';
export type { Sender } from './configuration/sender.js';
export { type Scope, TenantConfig } from './configuration/tenant-config.js';
export { checkVersion, revised } from './configuration/versions.js';
export { DeviceEraser, TenantEraser } from './erasers.js';
export { KeysStore } from './keys/keys.store.js';
export { DELIVERY_FAILED, type Notice, NoticePublisher, SYSTEM } from './notices.js';
export { eventAbout, RecordMask, recordPatterns, USER_TEXT_TYPES } from './redaction/record-mask.js';
export { RedactionService, type Speaker } from './redaction/redaction.service.js';
export { SignInsService } from './sign-ins/sign-ins.service.js';
export { StatsBuffer } from './stats/stats-buffer.js';
export { VerdictCountsDto } from './stats/verdict-counts.dto.js';
export { TENANCY_ROUTINES, TenancyApiModule, TenancyModule } from './tenancy.module.js';
export { botSettingsOf } from './tenants/bot-settings.js';
export { retentionOf, type RetentionSettings, retentionSql } from './tenants/ceilings.js';
export { TenantsService } from './tenants/tenants.service.js';
export { TokenBudgetStore } from './usage/token-budget.store.js';
export {
  causesOf,
  eventOf,
  type EventOutline,
  readEventOutlines,
  UNIDENTIFIED,
  userKeyColumn,
  userKeyIn,
} from './users/event-row.js';
export { type RunIdentity, senderOfMessage, senderOfRun } from './users/released-users.js';
export type { ShownUser } from './users/shown-user.js';
export { UsersStore } from './users/users.store.js';

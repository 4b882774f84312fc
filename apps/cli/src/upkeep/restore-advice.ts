import type { Removal } from '#platform';

/** What a restore undoes, and how to do it again. */
export function whatComesBack(createdAt: string): string {
  return [
    `Whatever was erased or revoked after ${createdAt} is back: erased users, sessions, events and memories can be`,
    'read again, revoked keys and removed devices work again, and deleted tenants and replaced secrets have returned.',
    'Before you let callers in, start only the API ("hookline start api"), so that nothing is delivered, and repeat them:',
    '  erase again:   hookline erase user <id>, hookline erase session <key>, hookline erase event <id>',
    '  revoke again:  DELETE /v1/keys/{id}, DELETE /v1/devices/{id}, DELETE /v1/tenants/{id}',
    'If the old database is still there, run this restore against it: it changes nothing, and lists them.',
  ].join('\n');
}

/** The same, one by one, as the database that the backup was made of tells them. */
export function whatWouldComeBack(createdAt: string, removals: Removal[]): string {
  const unlisted = 'Deleted memories, changed settings and erasures older than the retention period are not listed.';
  if (removals.length === 0) return `This database shows nothing erased or revoked since ${createdAt}. ${unlisted}`;
  return [
    `Restoring the backup of ${createdAt} brings back what was erased or revoked here since. Afterwards, repeat these:`,
    ...removals.map((removal) => `  ${howToRepeat(removal)}`),
    unlisted,
  ].join('\n');
}

function howToRepeat({ resource, tenantId, id, at, by }: Removal): string {
  if (resource === 'tenant') return `DELETE /v1/tenants/${id}`;
  if (resource === 'key' || resource === 'device') return `DELETE /v1/${resource}s/${id}  # in the tenant ${tenantId}`;
  // A user's id is never kept, nor the name of a session that retention had removed already.
  const isKnown = /^(?:ses|evt)_/.test(id);
  const when = `erased at ${at} by ${JSON.stringify(by)}${isKnown ? '' : '; its id is kept only in your own records'}`;
  return `hookline erase ${resource} ${isKnown ? id : '<id>'} --tenant ${tenantId}  # ${when}`;
}

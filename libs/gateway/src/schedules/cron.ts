import { Cron } from 'croner';
import { attempt, closestMatch, errorMessage, quoteName, rejectField } from '#contracts';

export interface CronTiming {
  cron: string;
  timezone: string;
}

const NICKNAMES = ['@hourly', '@daily', '@midnight', '@weekly', '@monthly', '@yearly', '@annually'];
const FORM = 'five fields (minute, hour, day, month, weekday), or six with seconds first, such as "30 9 * * MON-FRI"';

/** The first firing later than that moment, or null if there is none. */
export function nextFiring({ cron, timezone }: CronTiming, after: Date): Date | null {
  // With no function to call, it sets no timer. Sloppy ranges are steps such as 0/15.
  return new Cron(cron, { timezone, sloppyRanges: true }).nextRun(after);
}

export function normalizeCron(cron: string): string {
  return cron.trim().split(/\s+/).join(' ');
}

/** Throws a Problem unless the normalized expression can be read and will fire. */
export function checkCronTiming(timing: CronTiming, now = new Date()): void {
  checkForm(timing.cron);
  checkZone(timing.timezone);
  let next: Date | null;
  try {
    next = nextFiring(timing, now);
  } catch (error) {
    rejectField('cron', `cannot be read (${errorMessage(error).replace(/^CronPattern: |\.$/g, '')}); it needs ${FORM}`);
  }
  if (!next) rejectField('cron', 'never fires; check that its day exists in its month');
}

function checkForm(cron: string): void {
  if (cron.startsWith('@')) {
    if (!NICKNAMES.includes(cron.toLowerCase()))
      rejectField('cron', `must be one of ${NICKNAMES.join(', ')}, or ${FORM}`);
    return;
  }
  if (/^(?:CRON_)?TZ=/i.test(cron)) rejectField('cron', 'must not hold a time zone; give that in timezone');
  const { length } = cron.split(' ');
  if (length !== 5 && length !== 6) rejectField('cron', `needs ${FORM}, and this has ${length}`);
  // Croner would take text with a colon for a date.
  const stray = /[^a-z\d*,/#?+ -]/iu.exec(cron)?.[0];
  if (stray) rejectField('cron', `cannot hold ${JSON.stringify(stray)}; it needs ${FORM}`);
}

/** Abbreviations are refused, since they mislead: BST would be taken for Bangladesh, and EST has no summer. */
function checkZone(timezone: string): void {
  const isKnown = attempt(() => new Intl.DateTimeFormat('en', { timeZone: timezone })) !== undefined;
  if (isKnown && /^(?:UTC|GMT)$|\//i.test(timezone)) return;
  const zones = ['UTC', ...Intl.supportedValuesOf('timeZone')];
  const city = `/${timezone.replaceAll(' ', '_').toLowerCase()}`;
  const meant = zones.find((zone) => zone.toLowerCase().endsWith(city)) ?? closestMatch(timezone, zones);
  const advice = meant ? `did you mean "${meant}"?` : 'use a name such as "Europe/Berlin" or "UTC"';
  rejectField('timezone', `${quoteName(timezone)} is not an IANA area and city; ${advice}`);
}

import { Cron } from 'croner';
import { invalidField, errorMessage, closestMatch, type Problem, quoteName } from '#contracts';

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
    throw invalidCron(`cannot be read (${errorMessage(error).replace(/^CronPattern: |\.$/g, '')}); it needs ${FORM}`);
  }
  if (!next) throw invalidCron('never fires; check that its day exists in its month');
}

function checkForm(cron: string): void {
  if (cron.startsWith('@')) {
    if (!NICKNAMES.includes(cron.toLowerCase()))
      throw invalidCron(`must be one of ${NICKNAMES.join(', ')}, or ${FORM}`);
    return;
  }
  if (/^(?:CRON_)?TZ=/i.test(cron)) throw invalidCron('must not hold a time zone; give that in timezone');
  const { length } = cron.split(' ');
  if (length !== 5 && length !== 6) throw invalidCron(`needs ${FORM}, and this has ${length}`);
  // Croner would take text with a colon for a date.
  const stray = /[^a-z\d*,/#?+ -]/iu.exec(cron)?.[0];
  if (stray) throw invalidCron(`cannot hold ${JSON.stringify(stray)}; it needs ${FORM}`);
}

/** Abbreviations are refused, since they mislead: BST would be taken for Bangladesh, and EST has no summer. */
function checkZone(timezone: string): void {
  if (/^(?:UTC|GMT)$|\//i.test(timezone) && isKnown(timezone)) return;
  const zones = ['UTC', ...Intl.supportedValuesOf('timeZone')];
  const city = `/${timezone.replaceAll(' ', '_').toLowerCase()}`;
  const meant = zones.find((zone) => zone.toLowerCase().endsWith(city)) ?? closestMatch(timezone, zones);
  const advice = meant ? `did you mean "${meant}"?` : 'use a name such as "Europe/Berlin" or "UTC"';
  throw invalidField('timezone', `timezone ${quoteName(timezone)} is not an IANA area and city; ${advice}`);
}

function isKnown(timeZone: string): boolean {
  try {
    return new Intl.DateTimeFormat('en', { timeZone }).resolvedOptions().timeZone !== '';
  } catch {
    return false;
  }
}

function invalidCron(message: string): Problem {
  return invalidField('cron', `cron ${message}`);
}

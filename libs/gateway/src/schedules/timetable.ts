import { Cron } from 'croner';
import { invalidField, messageOf, nearest, type Problem, quoteName } from '#contracts';

export interface Timetable {
  cron: string;
  timezone: string;
}

const NICKNAMES = ['@hourly', '@daily', '@midnight', '@weekly', '@monthly', '@yearly', '@annually'];
const FORM = 'five fields (minute, hour, day, month, weekday), or six with seconds first, such as "30 9 * * MON-FRI"';

/** The first firing later than that moment, or null if there is none. */
export function nextFiring({ cron, timezone }: Timetable, after: Date): Date | null {
  // With no function to call, it sets no timer. Sloppy ranges are steps such as 0/15.
  return new Cron(cron, { timezone, sloppyRanges: true }).nextRun(after);
}

export function tidyCron(cron: string): string {
  return cron.trim().split(/\s+/).join(' ');
}

/** Throws a Problem unless the tidy timetable can be read and will fire. */
export function checkTimetable(timetable: Timetable, now = new Date()): void {
  checkForm(timetable.cron);
  checkZone(timetable.timezone);
  let next: Date | null;
  try {
    next = nextFiring(timetable, now);
  } catch (error) {
    throw cronFault(`cannot be read (${messageOf(error).replace(/^CronPattern: |\.$/g, '')}); it needs ${FORM}`);
  }
  if (!next) throw cronFault('never fires; check that its day exists in its month');
}

function checkForm(cron: string): void {
  if (cron.startsWith('@')) {
    if (!NICKNAMES.includes(cron.toLowerCase())) throw cronFault(`must be one of ${NICKNAMES.join(', ')}, or ${FORM}`);
    return;
  }
  if (/^(?:CRON_)?TZ=/i.test(cron)) throw cronFault('must not hold a time zone; give that in timezone');
  const { length } = cron.split(' ');
  if (length !== 5 && length !== 6) throw cronFault(`needs ${FORM}, and this has ${length}`);
  // Croner would take text with a colon for a date.
  const stray = /[^a-z\d*,/#?+ -]/iu.exec(cron)?.[0];
  if (stray) throw cronFault(`cannot hold ${JSON.stringify(stray)}; it needs ${FORM}`);
}

/** Abbreviations are refused, since they mislead: BST would be taken for Bangladesh, and EST has no summer. */
function checkZone(timezone: string): void {
  if (/^(?:UTC|GMT)$|\//i.test(timezone) && isKnown(timezone)) return;
  const zones = ['UTC', ...Intl.supportedValuesOf('timeZone')];
  const city = `/${timezone.replaceAll(' ', '_').toLowerCase()}`;
  const meant = zones.find((zone) => zone.toLowerCase().endsWith(city)) ?? nearest(timezone, zones);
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

function cronFault(message: string): Problem {
  return invalidField('cron', `cron ${message}`);
}

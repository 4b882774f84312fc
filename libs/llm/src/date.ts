import type { TextPart } from './messages.js';

/** Made when first needed, since it loads the calendar data. */
let calendar: { format: Intl.DateTimeFormat; zone: string } | undefined;

/**
 * Tells a model the day, in this process's time zone. It belongs at the end of the instructions, after their cache
 * mark. It has no time of day, since all that follows a change is lost to the provider's cache.
 */
export function dateNote(at: Date): TextPart {
  if (!calendar) {
    const format = new Intl.DateTimeFormat('en-US', { dateStyle: 'full' });
    calendar = { format, zone: format.resolvedOptions().timeZone ?? 'UTC' };
  }
  const iso = new Date(at.getTime() - at.getTimezoneOffset() * 60_000).toISOString().slice(0, 10);
  return { type: 'text', text: `Today is ${calendar.format.format(at)} (${iso}, time zone ${calendar.zone}).` };
}

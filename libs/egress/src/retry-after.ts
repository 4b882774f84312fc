const MAX_WAIT_MS = 24 * 60 * 60 * 1000;

// Date.parse alone finds a date in almost any text.
const HTTP_DATE = /^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? [a-z\d -]+ \d\d:\d\d:\d\d (gmt|utc|[+-]\d{4}|\d{4})$/i;

/** How long a Retry-After header asks us to wait, up to 24 hours. */
export function retryAfterMs(header: string | string[] | null | undefined, now: number): number | undefined {
  const value = (Array.isArray(header) ? header[0] : header)?.trim() ?? '';
  const waitMs = /^\d+(?:\.\d+)?$/.test(value) ? Math.ceil(Number(value) * 1000) : parseDate(value) - now;
  return Number.isNaN(waitMs) ? undefined : Math.min(Math.max(waitMs, 0), MAX_WAIT_MS);
}

function parseDate(value: string): number {
  const ending = HTTP_DATE.exec(value)?.[1];
  if (ending === undefined) return NaN;
  // The asctime form ends in the year and means GMT without saying so.
  return Date.parse(/^\d/.test(ending) ? `${value} GMT` : value);
}

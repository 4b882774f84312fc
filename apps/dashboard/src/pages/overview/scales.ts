const DAY_MS = 86_400_000;
const STEPS = 4;

/** Round whole numbers from 0 to at least `highest`. */
export function ticksUpTo(highest: number): number[] {
  const rough = Math.max(1, highest / STEPS);
  const magnitude = 10 ** Math.floor(Math.log10(rough));
  const step = magnitude * ([1, 2, 5].find((factor) => factor * magnitude >= rough) ?? 10);
  return Array.from({ length: Math.max(1, Math.ceil(highest / step)) + 1 }, (_, at) => at * step);
}

const CLOCK = { hour: 'numeric', minute: '2-digit' } as const;
const DATE = { month: 'short', day: 'numeric' } as const;
const [clock, date, both] = [CLOCK, DATE, { ...DATE, ...CLOCK }].map(
  (options) => new Intl.DateTimeFormat(undefined, options),
) as [Intl.DateTimeFormat, Intl.DateTimeFormat, Intl.DateTimeFormat];

/** At most `room` labels, on round times, so that they move with their periods as time passes. */
export function timeTicks(starts: number[], periodMs: number, room: number): { at: number; text: string }[] {
  const byDate = starts.length * periodMs > DAY_MS;
  const strides = byDate ? [1, 2, 3, 5, 7, 14].map((days) => (days * DAY_MS) / periodMs) : [3, 6, 10, 12, 15, 20, 30];
  const stride = strides.find((each) => starts.length / each <= room) ?? starts.length;
  return starts.flatMap((start, at) => {
    const local = start - new Date(start).getTimezoneOffset() * 60_000;
    // A day in UTC goes by the local date that most of it has.
    const text = byDate ? date.format(start + periodMs / 2) : clock.format(start);
    return Math.round(local / periodMs) % stride === 0 ? [{ at, text }] : [];
  });
}

export function periodName(start: number, periodMs: number): string {
  return both.formatRange(start, start + periodMs);
}

const TIME =
  /^(\d{4})-(\d\d)-(\d\d)(?:[t ](\d\d):(\d\d)(?::(\d\d)(?:[.,](\d+))?)? ?(?:z|utc|([+-])(\d\d)(?::?(\d\d))?)?)?$/i;
const MAX_LENGTH = 64;

/** Reads RFC 3339 and its common looser spellings. A time without a zone is UTC. */
export function parseTime(text: string): Date | undefined {
  const match = text.length <= MAX_LENGTH ? TIME.exec(text.trim()) : null;
  if (!match) return undefined;
  const part = (group: number): number => Number(match[group] ?? 0);
  const [month, day, hour, minute, second] = [part(2) - 1, part(3), part(4), part(5), part(6)];
  if (hour > 23 || minute > 59 || second > 60 || part(9) > 23 || part(10) > 59) return undefined;

  const time = new Date(0);
  time.setUTCFullYear(part(1), month, day);
  if (time.getUTCMonth() !== month || time.getUTCDate() !== day) return undefined;

  const offset = (match[8] === '-' ? -1 : 1) * (part(9) * 60 + part(10));
  const ms = Number((match[7] ?? '').slice(0, 3).padEnd(3, '0'));
  // A Date has no leap second, so one reads as the last instant of its day.
  const leap = second === 60;
  time.setUTCHours(hour, minute - offset, leap ? 59 : second, leap ? 999 : ms);
  if (leap && (time.getUTCHours() !== 23 || time.getUTCMinutes() !== 59)) return undefined;
  const year = time.getUTCFullYear();
  return part(1) >= 1 && year >= 1 && year <= 9999 ? time : undefined;
}

/** Undefined once the time is up. The work itself goes on. */
export async function orTimeout<Result>(work: Promise<Result>, ms: number): Promise<Result | undefined> {
  let timer: NodeJS.Timeout | undefined;
  try {
    return await Promise.race([
      work,
      new Promise<undefined>((resolve) => (timer = setTimeout(resolve, ms, undefined))),
    ]);
  } finally {
    clearTimeout(timer);
  }
}

import { ApiError, refusals, requestHeaders } from '../api/client.js';
import { parseExact } from '../api/exact.js';
import type { RunEvent } from './transcript.js';

const FIRST_PAUSE_MS = 250;
const LONGEST_PAUSE_MS = 5000;
/** An idle stream has a comment every 15 s, so one that is silent for longer is dead. */
const SILENCE_MS = 40_000;

export interface Follower {
  /** The number of the last event that it has had. */
  after: number;
  onEvents: (events: RunEvent[]) => void;
  onLink: (linked: boolean) => void;
}

/**
 * Reads a run's stream until `done`, and goes on from `follower.after` whenever it drops. Throws only a refusal that
 * trying again would not mend. An EventSource would not do: it cannot send the header that makes the cookie count.
 */
export async function followRun(id: string, follower: Follower, leaving: AbortSignal): Promise<void> {
  let pauseMs = FIRST_PAUSE_MS;
  while (!leaving.aborted) {
    const from = follower.after;
    try {
      if (await read(id, follower, leaving)) return;
    } catch (error) {
      if (error instanceof ApiError && error.status < 500 && ![408, 429].includes(error.status)) throw error;
    }
    if (leaving.aborted) return;
    follower.onLink(false);
    pauseMs = follower.after > from ? FIRST_PAUSE_MS : Math.min(pauseMs * 2, LONGEST_PAUSE_MS);
    await new Promise((resolve) => setTimeout(resolve, pauseMs));
  }
}

/** True once the run has ended. */
async function read(id: string, follower: Follower, leaving: AbortSignal): Promise<boolean> {
  const silence = new AbortController();
  const watch = (): ReturnType<typeof setTimeout> => setTimeout(() => silence.abort(), SILENCE_MS);
  let timer = watch();
  try {
    const response = await fetch(`/v1/runs/${encodeURIComponent(id)}/stream?after=${follower.after}`, {
      headers: requestHeaders,
      signal: AbortSignal.any([leaving, silence.signal]),
      // Otherwise a second tab's request may wait for the first one's to end.
      cache: 'no-store',
    });
    if (response.status === 401) refusals.dispatchEvent(new Event('signed-out'));
    if (!response.ok) throw new ApiError(response.status, (await response.json().catch(() => null)) ?? {});
    if (response.status === 204 || !response.body) return true;
    follower.onLink(true);
    const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
    let rest = '';
    for (let chunk = await reader.read(); !chunk.done && !leaving.aborted; chunk = await reader.read()) {
      clearTimeout(timer);
      timer = watch();
      const blocks = (rest + chunk.value).split('\n\n');
      rest = blocks.pop() ?? '';
      const found = blocks.flatMap(eventIn);
      const last = found.at(-1);
      if (!last) continue;
      follower.after = last.number;
      follower.onEvents(found.map(({ event }) => event));
      if (last.event.type === 'done') return true;
    }
    return false;
  } finally {
    clearTimeout(timer);
  }
}

export function eventIn(block: string): { number: number; event: RunEvent }[] {
  // Not a pattern: those take U+2028 in the text for the end of a line.
  const lines = block.split('\n');
  const [id, data] = ['id:', 'data:'].map((name) => lines.find((line) => line.startsWith(name))?.slice(name.length));
  return id && data ? [{ number: Number(id), event: parseExact(data) }] : [];
}

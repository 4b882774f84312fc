import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Json, type SourceReport } from '#contracts';
import { ContextFeed } from './context-feed.js';

const step = fc.record({
  id: fc.constantFrom('a', 'b'),
  state: fc.constantFrom('connected', 'connected', 'error', 'disconnected'),
  title: fc.nat(2),
  answersFirst: fc.nat(4),
});

test('however slow the hooks and the store are, and whatever is refused, the newest state is stored', async () => {
  await fc.assert(
    fc.asyncProperty(
      fc.scheduler(),
      fc.array(step, { maxLength: 20, size: 'max' }),
      fc.array(fc.boolean()),
      async (scheduler, steps, refusals) => {
        const [stored, wanted] = [new Map<string, string | null>(), new Map<string, string | null>()];
        const later = () => scheduler.schedule(Promise.resolve());
        const refused = [...refusals];
        const feed = new ContextFeed(
          {
            digest: (text) => text,
            async screen({ id, state, data }) {
              await later();
              return refused.pop()
                ? undefined
                : { eventId: 'evt', source: id, state, error: null, data: data?.text ?? null, withheld: false };
            },
            record: ({ key, data }, isCurrent) => later().then(() => void (isCurrent && stored.set(key, data))),
            clear: (key, what) =>
              later().then(
                () => void (what === 'source' ? stored.delete(key) : stored.has(key) && stored.set(key, null)),
              ),
            setPaused: later,
            onCoalesced() {},
            onError: (error) => expect.unreachable(String(error)),
          },
          [],
          false,
        );
        for (const { id, state, title, answersFirst } of steps) {
          for (let n = 0; n < answersFirst && scheduler.count() > 0; n++) await scheduler.waitNext(1);
          const data = Json.of({ title });
          feed.report({ id, state, data } as SourceReport);
          if (state === 'disconnected') wanted.delete(id);
          else wanted.set(id, state === 'connected' ? data.text : null);
        }
        await scheduler.waitFor(feed.settled());
        expect(stored).toEqual(wanted);
      },
    ),
    { seed: 7, numRuns: 300 },
  );
});

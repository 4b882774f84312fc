import { expect, onTestFinished, test, vi } from 'vitest';
import { Envelope, type HookEvent } from '#contracts';
import type { Database } from '#platform';
import { placeholderEvent } from '../../tenancy/index.js';
import type { RunRow } from '../runs/run-record.js';
import { readHistories, RunHistoryStore } from './run-history.store.js';
import type { RunShare } from './run-shares.service.js';

test('a message that is erased while its run waits for memory is left out of the history', async () => {
  const [newer, older] = [2, 1].map((seq) => {
    const event = placeholderEvent('message.generate', { actor: { type: 'key', id: 'key_a', name: 'a' } });
    const body = Envelope.of(event).bytes.toString('base64');
    return { id: event.id, seq: String(seq), size: 1, userKey: null, body };
  });
  let stored = [newer!, older!];
  // One event a page.
  const reading = vi.spyOn(readHistories, 'call').mockImplementation(async (_, requests) =>
    requests.map(({ before = Infinity }) => {
      const left = stored.filter(({ seq }) => Number(seq) < Number(before));
      return { events: left.slice(0, 1), more: left.length > 1, unfinished: [] };
    }),
  );
  onTestFinished(() => reading.mockRestore());
  const share = {
    pause: async () => {},
    load: (_, load) => ((stored = [older!]), load()),
  } as RunShare;
  const builder = { build: async (events: HookEvent[]) => events.map(({ id }) => id), maxSize: 1, sizeOf: () => 1 };
  const history = await new RunHistoryStore({} as Database).read({ tenantId: 'a' } as RunRow, share, builder);
  expect(history).toEqual([older!.id]);
});

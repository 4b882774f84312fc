import fc from 'fast-check';
import { expect, test } from 'vitest';
import { FairQueue, type QueuedCall } from './fair-queue.js';

function turnsOf(calls: QueuedCall[]) {
  const turns = new FairQueue();
  for (const call of calls) turns.add(call);
  return turns;
}

function drain(turns: FairQueue<QueuedCall>, mayStart: (tenantId: string, slow: boolean) => boolean = () => true) {
  const order: QueuedCall[] = [];
  for (let next; (next = turns.peek(mayStart)); order.push(next.call)) turns.take(next.call);
  return order;
}

test("no tenant gets a second turn while another waits for its first, and each script's calls keep their order", () => {
  const call = fc.record({ tenantId: fc.constantFrom('a', 'b', 'c'), source: fc.constantFrom('x', 'y') });
  const property = fc.property(fc.array(call, { maxLength: 40 }), (drawn) => {
    const calls = drawn.map((each, place) => ({ ...each, place }));
    const order = drain(turnsOf(calls));
    const rounds = order.map(({ tenantId }, at) => order.slice(0, at).filter((c) => c.tenantId === tenantId).length);
    expect(rounds).toEqual(rounds.toSorted((a, b) => a - b));
    const byScript = (a: QueuedCall, b: QueuedCall) => (a.tenantId + a.source).localeCompare(b.tenantId + b.source);
    expect(order.toSorted(byScript)).toEqual(calls.toSorted(byScript));
  });
  fc.assert(property, { seed: 1 });
});

test("a tenant's scripts take turns, and a slow one that must wait holds back no other", () => {
  const calls = [...'xxxyy'].map((source) => ({ tenantId: 'a', source }));
  expect(drain(turnsOf(calls)).map(({ source }) => source)).toEqual([...'xyxyx']);

  const turns = turnsOf(calls);
  turns.setSlow(calls[0]!, true);
  expect(drain(turns, (_, slow) => !slow)).toEqual(calls.slice(3));
  expect(turns.countFor(calls[0]!)).toEqual({ tenant: 3, script: 3 });
});

import { expect, test } from 'vitest';
import { Ledger } from './ledger.js';

function ledgerWith(...hooks: { ordered: boolean }[]) {
  const ledger = new Ledger();
  const account = { id: 'tnt_a', apiKey: '', hooks: hooks.map((hook, place) => ({ id: `hk_${place}`, ...hook })) };
  function accept(sentAt: number, acknowledgedAt: number, session = 0) {
    const entry = ledger.sent({ account, session, scheduledAt: sentAt, sentAt });
    ledger.acknowledged(entry, acknowledgedAt);
    return entry.number;
  }
  const arrive = (number: number, hook = 0) => ledger.arrived(number, account.id, hook, 100);
  return { ledger, account, accept, arrive };
}

test('an event that misses one of its hooks is a loss', () => {
  const { ledger, accept, arrive } = ledgerWith({ ordered: false }, { ordered: false });
  const event = accept(0, 1);
  arrive(event, 0);
  expect(() => ledger.check()).toThrow('1 deliveries of acknowledged events never arrived');
  arrive(event, 1);
  expect(() => ledger.check()).not.toThrow();
});

test('a repeat does not make up for a loss', () => {
  const { ledger, accept, arrive } = ledgerWith({ ordered: false });
  const [first] = [accept(0, 1), accept(2, 3)];
  arrive(first);
  arrive(first);
  expect(() => ledger.check()).toThrow(/never arrived\s+event 0 reached hk_0 twice/);
});

test('a delivery may overtake its answer, and an unacknowledged event is not owed', () => {
  const { ledger, account, arrive } = ledgerWith({ ordered: false });
  const event = { account, session: 0, scheduledAt: 0, sentAt: 0 };
  const [overtaken] = [ledger.sent(event), ledger.sent(event)];
  arrive(overtaken.number);
  ledger.acknowledged(overtaken, 101);
  expect(ledger.outstanding).toBe(0);
});

test("an event at another tenant's hook is a fault", () => {
  const { ledger, accept } = ledgerWith({ ordered: false });
  ledger.arrived(accept(0, 1), 'tnt_b', 0, 100);
  expect(() => ledger.check()).toThrow('not owed it');
});

test.each([
  { when: 'was sent after the first was acknowledged', ordered: true, sentAt: 2, session: 0, fault: true },
  { when: 'was in flight with the first', ordered: true, sentAt: 0.5, session: 0, fault: false },
  { when: 'is of another session', ordered: true, sentAt: 2, session: 1, fault: false },
  { when: 'goes to an unordered hook', ordered: false, sentAt: 2, session: 0, fault: false },
])('overtaking by an event that $when: fault is $fault', ({ ordered, sentAt, session, fault }) => {
  const { ledger, accept, arrive } = ledgerWith({ ordered });
  const [first, second] = [accept(0, 1), accept(sentAt, 3, session)];
  arrive(second);
  arrive(first);
  if (fault) expect(() => ledger.check()).toThrow('after a later event of its session');
  else expect(() => ledger.check()).not.toThrow();
});

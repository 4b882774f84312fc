import type { Account } from './ledger.js';
import type { Rig } from './rig.js';
import type { Load, Sent } from './sender.js';

/** Several times what two cores can deliver. */
const OFFERED_DELIVERIES_PER_SECOND = 30_000;
const WINDOW_SECONDS = 3;
const WARM_UP_SECONDS = 5;

export function percentile(values: number[], share: number): number {
  if (values.length === 0) throw new Error('Nothing was measured');
  return values.toSorted((a, b) => a - b)[Math.ceil(values.length * share) - 1]!;
}

export function median(values: number[]): number {
  return (
    (percentile(values, 0.5) -
      percentile(
        values.map((value) => -value),
        0.5,
      )) /
    2
  );
}

export function mean(values: number[]): number {
  return values.reduce((sum, value) => sum + value, 0) / values.length;
}

/** Offers more than Hookline can take. The tenants must have equally many hooks. */
export function saturate(rig: Rig, accounts: Account[], seconds = WINDOW_SECONDS): Promise<Sent> {
  const perSecond = OFFERED_DELIVERIES_PER_SECOND / accounts[0]!.hooks.length;
  return rig.send({ accounts, perSecond, seconds: rig.seconds(seconds) });
}

/** From the first send to the last arrival. Call it after a drain. */
export function deliveriesPerSecond({ startedAt, accepted }: Sent): number {
  if (accepted.length === 0) throw new Error('Every event was refused');
  const endedAt = accepted.reduce((latest, { lastArrivalAt }) => Math.max(latest, lastArrivalAt!), 0);
  return (accepted.length * accepted[0]!.account.hooks.length * 1000) / (endedAt - startedAt);
}

/** Deliveries a second at saturation. */
export async function deliveryRate(rig: Rig, accounts: Account[], seconds?: number): Promise<number> {
  const sent = await saturate(rig, accounts, seconds);
  await rig.drain(accounts);
  const rate = deliveriesPerSecond(sent);
  if (rate > 0.9 * OFFERED_DELIVERIES_PER_SECOND) {
    console.error('Hookline took nearly all that was offered, so this rate is only a lower bound');
  }
  return rate;
}

/** Gets the code compiled, and caches and connections ready. */
export async function warmUp(rig: Rig, accounts: Account[], seconds = WARM_UP_SECONDS): Promise<void> {
  await deliveryRate(rig, accounts, seconds);
}

/** Measured in the order first, second, second, first, so that a steady drift favours neither. */
export async function deliveryRates(rig: Rig, first: Account[], second: Account[], seconds?: number) {
  const rates: number[] = [];
  for (const accounts of [first, second, second, first]) rates.push(await deliveryRate(rig, accounts, seconds));
  return [mean([rates[0]!, rates[3]!]), mean([rates[1]!, rates[2]!])] as const;
}

type IngestLoad = Omit<Load, 'perSecond' | 'seconds'>;

/** Events accepted a second in a closed loop. After a warm-up, in the same order as `deliveryRates`. */
export async function ingestRates(rig: Rig, first: IngestLoad, second: IngestLoad) {
  const rates: number[] = [];
  for (const load of [first, second, first, second, second, first]) {
    const sent = await rig.send({ ...load, perSecond: Infinity, seconds: rig.seconds(WINDOW_SECONDS) });
    rates.push(sent.accepted.length / sent.seconds);
  }
  return [mean([rates[2]!, rates[5]!]), mean([rates[3]!, rates[4]!])] as const;
}

/** In milliseconds from the scheduled time. Call it after a drain. */
export function timesToArrival({ accepted }: Sent): number[] {
  return accepted.map(({ scheduledAt, lastArrivalAt }) => lastArrivalAt! - scheduledAt);
}

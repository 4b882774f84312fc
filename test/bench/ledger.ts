/** A tenant, and the hooks that must each get all of its events. */
export interface Account {
  id: string;
  apiKey: string;
  hooks: { id: string; ordered: boolean }[];
}

/** One event. Times are from `performance.now()`. */
export interface Entry {
  number: number;
  account: Account;
  session: number;
  scheduledAt: number;
  sentAt: number;
  acknowledgedAt?: number;
  /** One bit for each of the account's hooks that has it. */
  arrivals: number;
  lastArrivalAt?: number;
}

export const MAX_HOOKS = 30;
const FAULTS_KEPT = 10;

/** What was sent, acknowledged and received, and every way in which the three disagree. */
export class Ledger {
  private readonly entries: Entry[] = [];
  /** By hook and session: when the latest-sent of the events that have arrived was sent. */
  private readonly lanes = new Map<string, number>();
  private readonly faults: string[] = [];
  private faultCount = 0;
  /** The deliveries of acknowledged events that have not arrived. */
  outstanding = 0;

  sent(event: Pick<Entry, 'account' | 'session' | 'scheduledAt' | 'sentAt'>): Entry {
    const { account, session, scheduledAt, sentAt } = event;
    const entry = { number: this.entries.length, account, session, scheduledAt, sentAt, arrivals: 0 };
    this.entries.push(entry);
    return entry;
  }

  acknowledged(entry: Entry, now: number): void {
    entry.acknowledgedAt = now;
    // A delivery can overtake the answer.
    for (let hook = 0; hook < entry.account.hooks.length; hook++) {
      if (!(entry.arrivals & (1 << hook))) this.outstanding++;
    }
  }

  arrived(number: number, tenantId: string, hook: number, now: number): void {
    const entry = this.entries[number];
    const target = entry?.account.id === tenantId ? entry.account.hooks[hook] : undefined;
    if (!entry || !target) return this.fault(`event ${number} reached a hook of ${tenantId}, which was not owed it`);
    if (entry.arrivals & (1 << hook)) return this.fault(`event ${number} reached ${target.id} twice`);
    entry.arrivals |= 1 << hook;
    entry.lastArrivalAt = now;
    if (entry.acknowledgedAt !== undefined) this.outstanding--;
    if (target.ordered) this.checkOrder(entry, target.id);
  }

  fault(description: string): void {
    if (this.faultCount++ < FAULTS_KEPT) this.faults.push(description);
  }

  /** Throws unless everything acknowledged has arrived, once and in order. */
  check(): void {
    const lost = this.outstanding > 0 ? [`${this.outstanding} deliveries of acknowledged events never arrived`] : [];
    const more = this.faultCount > FAULTS_KEPT ? [`and ${this.faultCount - FAULTS_KEPT} more`] : [];
    const all = [...lost, ...this.faults, ...more];
    if (all.length > 0) throw new Error(`The accounts do not balance:\n  ${all.join('\n  ')}`);
  }

  /** Two events in flight together may be accepted in either order; one acknowledged before the other left may not. */
  private checkOrder(entry: Entry, hookId: string): void {
    const lane = `${hookId}:${entry.session}`;
    const latestSentAt = this.lanes.get(lane) ?? -Infinity;
    if ((entry.acknowledgedAt ?? Infinity) < latestSentAt) {
      this.fault(`event ${entry.number} reached ${hookId} after a later event of its session`);
    }
    this.lanes.set(lane, Math.max(latestSentAt, entry.sentAt));
  }
}

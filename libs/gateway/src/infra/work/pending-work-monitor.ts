import { Injectable, type OnApplicationBootstrap, type OnModuleDestroy } from '@nestjs/common';
import { Database, Repeater } from '#platform';
import { type Sign, signs } from './signs.js';

const LOOK_MS = 250;

/** Asks in one statement which kinds of work exist, so that an idle process does not poll for each. */
@Injectable()
export class Lookout implements OnApplicationBootstrap, OnModuleDestroy {
  /** Unset while it is not known, and then everyone looks for themselves. */
  private seen?: Set<Sign>;
  /** Since the latest look began, which may have been too early to see it. */
  private readonly expected = new Set<Sign>();
  private readonly waiting = new Map<() => void, Sign[]>();
  private readonly repeater = new Repeater({
    pauseMs: LOOK_MS,
    task: (): Promise<void> => this.look(),
    // Trouble with one table must not hide the work in the others. Those who look for themselves report it.
    onError: (): void => this.show(undefined),
  });

  constructor(private readonly database: Database) {}

  onApplicationBootstrap(): void {
    this.repeater.start();
  }

  onModuleDestroy(): void {
    void this.repeater.stop();
  }

  /** For a Repeater: gives no promise if one of the signs is there already. */
  until(...wanted: Sign[]): Promise<void> | undefined {
    return this.shows(wanted) ? undefined : new Promise((resolve) => this.waiting.set(resolve, wanted));
  }

  /** For work that this process has just made, and that should not wait for the next look. */
  expect(sign: Sign): void {
    this.expected.add(sign);
    this.show(this.seen);
  }

  private async look(): Promise<void> {
    if (this.database.isAway) return;
    this.expected.clear();
    const rows = await signs.call(this.database, null);
    this.show(new Set(rows.map(({ sign }) => sign)));
  }

  private show(seen: Set<Sign> | undefined): void {
    this.seen = seen;
    for (const [resolve, wanted] of this.waiting) {
      if (!this.shows(wanted)) continue;
      this.waiting.delete(resolve);
      resolve();
    }
  }

  private shows(wanted: Sign[]): boolean {
    return wanted.some((sign) => this.expected.has(sign) || (this.seen?.has(sign) ?? true));
  }
}

import { type Database, type Log, Repeater, type RepeaterOptions } from '#platform';

export type Pace = Pick<RepeaterOptions, 'pauseMs' | 'duty' | 'until'>;

/** Spreads any number of chores evenly in time. Nine that start together hold up requests for 20 ms. */
const GOLDEN_RATIO = 0.618;

/** Repeated work on the database, which rests while that is away and stops together. */
export class PeriodicTasks {
  private readonly repeaters: Repeater[] = [];
  private stopped = false;

  constructor(
    private readonly database: Database,
    private readonly log: Log,
  ) {}

  /** The chore returns true to go again at once. */
  repeat(name: string, pace: Pace, chore: () => Promise<boolean | void>): void {
    const task = async (): Promise<boolean | void> => !this.database.isAway && chore();
    const onError = (error: unknown): void => {
      if (!this.stopped) this.log.warn({ err: error }, `could not ${name}`);
    };
    const phase = (this.repeaters.length * GOLDEN_RATIO) % 1;
    this.repeaters.push(new Repeater({ ...pace, task, onError }).start(pace.pauseMs * (0.5 + phase)));
  }

  async stop(): Promise<void> {
    this.stopped = true;
    await Promise.all(this.repeaters.map((repeater) => repeater.stop()));
  }
}

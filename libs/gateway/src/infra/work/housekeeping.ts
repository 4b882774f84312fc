import { Inject, Injectable, type OnApplicationBootstrap, type OnModuleDestroy, type Type } from '@nestjs/common';
import { ModuleRef } from '@nestjs/core';
import { Database, type Pace, type PeriodicTask, type Settings } from '#platform';
import { SETTINGS } from '../platform.module.js';
import { PendingWorkMonitor, type WorkKind } from './pending-work-monitor.js';

/** For a task that waits for a kind of work, since someone is waiting for its result. */
const PROMPT_PAUSE_MS = 500;
/** Its multiples spread any number of tasks evenly in time. Nine that start together hold up requests for 20 ms. */
const GOLDEN_RATIO = 0.618;

export interface HousekeepingPace {
  /** The largest share of time that the task may take. */
  duty: number;
  /** The pause is HOOKLINE_MAINTENANCE_MS, or this if it is shorter. */
  maxPauseMs?: number;
  /** Runs the task twice a second while the PendingWorkMonitor sees this kind of work, and not at all otherwise. */
  workKind?: WorkKind;
}

/** Does one batch, and returns true if there may be more. The signal aborts when the process stops. */
type HousekeepingMethod = (settings: Settings, signal: AbortSignal) => Promise<boolean | void>;

const TASKS: { action: string; pace: HousekeepingPace; provider: Type; method: HousekeepingMethod }[] = [];

/**
 * Has every hook worker call this method of a provider periodically, so it must be safe for two to run it at once.
 * `action` completes "could not ..." in the log.
 */
export function Housekeeping(action: string, pace: HousekeepingPace) {
  return <Method extends HousekeepingMethod>(
    prototype: object,
    _name: string,
    { value }: TypedPropertyDescriptor<Method>,
  ): void => void TASKS.push({ action, pace, provider: prototype.constructor as Type, method: value as Method });
}

/** Runs the methods that are marked with `@Housekeeping`. Only a hook worker has it. */
@Injectable()
export class HousekeepingRunner implements OnApplicationBootstrap, OnModuleDestroy {
  private tasks: PeriodicTask[] = [];

  constructor(
    private readonly modules: ModuleRef,
    private readonly database: Database,
    private readonly monitor: PendingWorkMonitor,
    @Inject(SETTINGS) private readonly settings: Settings,
  ) {}

  onApplicationBootstrap(): void {
    this.tasks = TASKS.map(({ action, pace: wanted, provider, method }, index) => {
      const instance: unknown = this.modules.get(provider, { strict: false });
      const pace = this.paceOf(wanted);
      const task = this.database.periodicTask(action, pace, (signal) => method.call(instance, this.settings, signal));
      return task.start(pace.pauseMs * (0.5 + ((index * GOLDEN_RATIO) % 1)));
    });
  }

  async onModuleDestroy(): Promise<void> {
    await Promise.all(this.tasks.map((task) => task.stop()));
  }

  private paceOf({ duty, maxPauseMs = Infinity, workKind }: HousekeepingPace): Pace {
    if (workKind) return { duty, pauseMs: PROMPT_PAUSE_MS, until: () => this.monitor.until(workKind) };
    return { duty, pauseMs: Math.min(maxPauseMs, this.settings.maintenanceMs) };
  }
}

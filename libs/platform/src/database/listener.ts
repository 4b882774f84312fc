import type pg from 'pg';
import { PeriodicTask } from '../concurrency/periodic-task.js';
import { waitAtMost } from '../concurrency/wait-at-most.js';
import { type ClientOptions, PostgresClient } from './client.js';

const RECONNECT_MS = 1000;
const CLOSE_MS = 500;

export interface ListenerOptions {
  channel: string;
  /** Called without a payload each time that listening begins, since what was sent before is lost. */
  onNotification(payload?: string): void;
  onError(error: unknown): void;
}

/** LISTENs on a connection of its own, and opens another when that one is lost. */
export class Listener {
  private client?: pg.Client;
  private readonly reconnects: PeriodicTask;

  constructor(
    private readonly connection: ClientOptions,
    private readonly options: ListenerOptions,
  ) {
    this.reconnects = new PeriodicTask({
      pauseMs: RECONNECT_MS,
      task: (): Promise<void> => this.connect(),
      onError: (error): void => options.onError(error),
    }).start(0);
  }

  close(): Promise<void> {
    return waitAtMost(
      CLOSE_MS,
      this.reconnects.stop().then(() => this.client?.end()),
    );
  }

  private async connect(): Promise<void> {
    if (this.client) return;
    const client = (this.client = new PostgresClient(this.connection));
    const drop = (): void => {
      if (this.client === client) this.client = undefined;
      void client.end();
    };
    client.once('error', drop).on('notification', ({ payload }) => this.options.onNotification(payload));
    try {
      await client.connect();
      await client.query(`LISTEN ${client.escapeIdentifier(this.options.channel)}`);
    } catch (error) {
      drop();
      throw error;
    }
    this.options.onNotification();
  }
}

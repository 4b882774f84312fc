import { collectDefaultMetrics, Counter, Gauge, Histogram, Registry } from 'prom-client';
import { DATABASE_FAULTS } from '../database/errors.js';

const SECONDS = [0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 15, 60];

/** The metrics of one process. No label holds a tenant or a hook, so their number is fixed. */
export class Metrics {
  readonly registry = new Registry();
  readonly events = this.counter('hookline_events_total', 'Events accepted.', 'verdict');
  readonly refusals = this.counter('hookline_refusals_total', 'Requests answered with an error.', 'code');
  readonly attempts = this.counter('hookline_attempts_total', 'Delivery attempts made.', 'result');
  readonly blockingCalls = this.counter('hookline_blocking_calls_total', 'Calls of blocking hooks.', 'result');
  readonly expiredLeases = this.counter('hookline_expired_leases_total', 'Deliveries taken from a lost worker.');
  readonly jobs = this.counter('hookline_queue_jobs_total', 'Jobs taken from the queue.');
  readonly ingestSeconds = this.histogram('hookline_ingest_seconds', 'Time to answer a request that posts events.');
  readonly attemptSeconds = this.histogram('hookline_attempt_seconds', 'Duration of delivery attempts.');
  readonly pendingDeliveries = this.gauge('hookline_pending_deliveries', 'Deliveries still owed, over all processes.');
  readonly oldestDueSeconds = this.gauge(
    'hookline_oldest_due_delivery_age_seconds',
    'How long the oldest delivery that could be sent now has waited, over all processes.',
  );
  readonly oldestPendingSeconds = this.gauge(
    'hookline_oldest_pending_delivery_age_seconds',
    'How long the oldest delivery has been owed, retries included, over all processes.',
  );
  readonly hooksDown = this.gauge('hookline_hooks_down', 'Hooks and channels that are down, over all processes.');
  readonly runs = this.counter('hookline_runs_total', 'Runs that this worker ended.', 'status');
  readonly runsInFlight = this.gauge('hookline_runs_in_flight', 'Runs that this worker holds.');
  readonly sockets = this.gauge('hookline_sockets', 'WebSockets that this process holds.');
  readonly devices = this.gauge('hookline_devices', 'Devices that are connected to this process.');
  readonly contextChanges = this.counter('hookline_context_changes_total', 'Changes that devices sent.', 'result');
  readonly databaseUp = this.gauge('hookline_database_up', '1 while the database answers and takes writes.');
  readonly databaseErrors = this.counter('hookline_database_errors_total', 'Failures of the database.', 'cause');
  readonly queueUp = this.gauge('hookline_queue_up', '1 while this process can use the queue.');

  constructor() {
    // A series that first appears at 1 shows no increase, so an alert would miss the first failure.
    for (const cause of Object.keys(DATABASE_FAULTS)) this.databaseErrors.inc({ cause }, 0);
    collectDefaultMetrics({ register: this.registry, eventLoopMonitoringPrecision: 100 });
  }

  watchAttemptsInFlight(count: () => number): void {
    const gauge: Gauge = this.gauge('hookline_attempts_in_flight', 'Deliveries that this process holds.', () =>
      gauge.set(count()),
    );
  }

  private counter(name: string, help: string, ...labelNames: string[]): Counter {
    return new Counter({ name, help, labelNames, registers: [this.registry] });
  }

  private gauge(name: string, help: string, collect?: () => void): Gauge {
    return new Gauge({ name, help, collect, registers: [this.registry] });
  }

  private histogram(name: string, help: string): Histogram {
    return new Histogram({ name, help, buckets: SECONDS, registers: [this.registry] });
  }
}

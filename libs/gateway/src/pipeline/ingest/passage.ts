import { Envelope, type HookEvent } from '#contracts';
import { Chain, type ChainHost, type ChainResult, FilterBudget, type TraceEntry } from '#hooks';
import type { ActiveHook } from '../../configuration/active-hook.js';
import { type FilterWatcher, newDelivery, wants } from '../../configuration/subscription.js';
import type { TenantConfig } from '../../configuration/tenant-config.js';
import type { Causes } from '../../engine/work.js';
import type { Commit } from './commit.service.js';
import type { Ticket } from './idempotency.service.js';

/** An event that has passed validation. */
export interface Arrival {
  event: HookEvent;
  causes?: Causes;
  traceparent?: string;
  /** `body` is what a repeat of the request must equal. */
  idempotency?: { key: string; body: string };
}

type PassageHost = ChainHost<ActiveHook> &
  FilterWatcher & {
    inTrace(traceparent: string): ChainHost<ActiveHook>;
  };

/** One event on its way from the request to the commit. */
export class Passage {
  readonly chain: Chain<ActiveHook>;
  result: ChainResult;

  constructor(
    readonly arrival: Arrival,
    private readonly host: PassageHost,
    readonly ticket?: Ticket,
  ) {
    this.chain = new Chain(arrival.event, arrival.traceparent ? host.inTrace(arrival.traceparent) : host);
    this.result = { event: arrival.event, verdict: 'allow', reason: null, context: [], trace: [] };
  }

  /** Whether `decide` has anything to do under this configuration. */
  needsChain(config: TenantConfig): boolean {
    return this.result.trace.length > 0 || config.hooksFor(this.arrival.event.type).blocking.length > 0;
  }

  async decide(config: TenantConfig): Promise<void> {
    this.result = await this.chain.run(config.hooksFor(this.arrival.event.type).blocking);
  }

  /** Adds the event, as the chain left it, and its deliveries. */
  addTo(commit: Commit, config: TenantConfig): void {
    const { causes, traceparent } = this.arrival;
    const { verdict } = this.result;
    const event: HookEvent = { ...this.result.event, verdict };
    const { id, type, sessionKey } = event;
    const envelope = Envelope.of(event);
    const payload = { envelope, causes, traceparent };
    const budget = new FilterBudget(this.chain.filterSteps);
    let hasSync = false;
    for (const hook of config.hooksFor(type).delivering) {
      if (!wants(hook, event, this.host, budget, causes)) continue;
      commit.deliveries.push(Object.assign(newDelivery(hook, event, envelope.bytes.length), { hook, payload }));
      hasSync ||= hook.mode === 'sync' && !hook.paused;
    }
    const { ticket } = this;
    commit.events.push({
      id,
      type,
      sessionKey,
      verdict,
      body: envelope.bytes,
      decision: this.decision(),
      causes,
      traceparent,
      touchesSession: sessionKey !== null && !config.touchedLately(sessionKey),
      idempotency: ticket && {
        key: ticket.key,
        claim: ticket.claim,
        answer: ticket.seal(this.answer()),
        final: !hasSync,
      },
    });
  }

  traceSync({ id, name }: ActiveHook, durationMs: number, error: string | null): void {
    const entry: TraceEntry = {
      hookId: id,
      name,
      mode: 'sync',
      shadow: false,
      verdict: null,
      reason: null,
      changed: [],
      paths: [],
      durationMs,
      error,
    };
    this.result.trace.push(entry);
  }

  decision(): Buffer<ArrayBuffer> | undefined {
    const { reason, context, trace } = this.result;
    return trace.length > 0 ? Buffer.from(JSON.stringify({ reason, context, hooks: trace })) : undefined;
  }

  /** The JSON text that the caller gets. */
  answer(): string {
    const { event, verdict, reason, context, trace } = this.result;
    const data = event.data === this.arrival.event.data ? '' : `,"data":${event.data.text}`;
    return (
      `{"id":"${event.id}","verdict":"${verdict}","reason":${JSON.stringify(reason)},` +
      `"reply":${event.reply?.text ?? 'null'},"context":${JSON.stringify(context)},` +
      `"metadata":${event.metadata.text}${data},"hooks":${JSON.stringify(trace)}}`
    );
  }
}

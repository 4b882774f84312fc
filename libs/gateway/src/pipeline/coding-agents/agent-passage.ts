import type { HookEvent } from '#contracts';
import type { ChainHost, Decision, Judgement, Policy } from '#hooks';
import type { ToolCall } from '../../adapters/tool-call.js';
import type { ActiveHook } from '../../configuration/active-hook.js';
import type { TenantConfig } from '../../configuration/tenant-config.js';
import { type Arrival, Passage } from '../ingest/passage.js';
import type { KindCallerService } from '../kind-caller.service.js';

/** Aligns a tool call after each hook, so that later hooks, approvers and the record see what would really run. */
export class AgentPassage extends Passage {
  constructor(
    arrival: Arrival,
    kinds: KindCallerService,
    private readonly tool: ToolCall | undefined,
    private readonly waitMs: () => number,
  ) {
    super(arrival, { ...aligningHost(kinds, tool), inTrace: (parent) => aligningHost(kinds.inTrace(parent), tool) });
  }

  override async decide(config: TenantConfig): Promise<void> {
    const { blocking } = config.hooksFor(this.arrival.event.type);
    this.result = await this.chain.run(blocking.map((hook) => aligningHook(hook, this.tool)));
    // The approval then shows how long there really is, and lapses even if this process is killed.
    this.result.expiresInMs = Math.min(this.result.expiresInMs ?? Infinity, this.waitMs());
  }
}

function aligningHost(host: ChainHost<ActiveHook>, tool: ToolCall | undefined): ChainHost<ActiveHook> {
  return {
    limits: host.limits,
    called: (hook, error) => host.called(hook, error),
    filterFailed: (hook, error) => host.filterFailed(hook, error),
    async decide(hook, envelope, timeoutMs): Promise<Decision> {
      const decision = await host.decide(hook, envelope, timeoutMs);
      const [before, after] = [envelope.event.data, decision.answer.get('data')];
      if (!tool || !after || after.kind === 'null') return decision;
      return { ...decision, answer: decision.answer.with('data', tool.align(before, after.keepExact(before))) };
    },
  };
}

/** The chain judges a hook that has a policy by itself, without its host. */
function aligningHook(hook: ActiveHook, tool: ToolCall | undefined): ActiveHook {
  const { policy } = hook;
  if (!tool || !policy) return hook;
  const aligning: Policy = {
    redactor: policy.redactor,
    mask: policy.mask,
    async judge(before: HookEvent, ...rest): Promise<Judgement> {
      const judgement = await policy.judge(before, ...rest);
      const { event } = judgement;
      if (event.data === before.data) return judgement;
      return { ...judgement, event: { ...event, data: tool.align(before.data, event.data) } };
    },
  };
  return Object.create(hook, { policy: { value: aligning } }) as ActiveHook;
}

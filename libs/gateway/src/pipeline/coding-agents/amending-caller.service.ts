import { Injectable } from '@nestjs/common';
import type { Envelope, HookEvent, Json } from '#contracts';
import type { Decision } from '#hooks';
import type { ActiveHook } from '../../configuration/active-hook.js';
import { KindCallerService } from '../kind-caller.service.js';

/** Gets a hook's answer and the event that it answered. */
export type Amend = (answer: Json, event: HookEvent) => Json;

/** Amends each answer before the chain reads it, so that later hooks, approvers and the record see the result. */
@Injectable()
export class AmendingCallerService extends KindCallerService {
  private readonly amendments = new Map<string, Amend>();

  async amending<Result>(eventId: string, amend: Amend, work: () => Promise<Result>): Promise<Result> {
    this.amendments.set(eventId, amend);
    try {
      return await work();
    } finally {
      this.amendments.delete(eventId);
    }
  }

  override async decide(hook: ActiveHook, envelope: Envelope, timeoutMs: number, parent?: string): Promise<Decision> {
    const decision = await super.decide(hook, envelope, timeoutMs, parent);
    const amend = decision.answer.kind === 'object' ? this.amendments.get(envelope.id) : undefined;
    return amend ? { ...decision, answer: amend(decision.answer, envelope.event) } : decision;
  }
}

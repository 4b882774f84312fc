import { Json } from '#contracts';
import { draftPlan } from './advisers.js';
import { type Host, Parked, PLAN_DECISION, type PlanDecision, RunFailure, type Task } from './host.js';
import { describePlan, newPlan, type Plan } from './plan.js';
import { blockedBecause, govern, once } from './steps.js';
import type { Tool } from './tools/tool.js';

/** In `plan` mode a person must confirm the plan. Otherwise it only guides the run, which can do without one. */
export async function makePlan(
  host: Host,
  task: Task,
  conversation: string,
  tools: readonly Tool[],
): Promise<Plan | undefined> {
  const draft = (name: string): Promise<Plan | undefined> => draftPlan(host, task.agent, name, conversation, tools);
  const drafted = (await draft('plan:draft')) ?? (task.mode === 'plan' ? await draft('plan:redraft') : undefined);
  if (!drafted && task.mode === 'plan') throw new RunFailure('the model twice gave no plan that could be read');
  if (!drafted) return undefined;

  const proposed = await governed(host, drafted);
  await show(host, 'plan:proposed', proposed);
  if (task.mode !== 'plan') return proposed;
  const decision = host.journal.recall(PLAN_DECISION) as PlanDecision | undefined;
  if (!decision) throw new Parked({ plan: true });
  await show(host, 'plan:confirmed', decision.plan);
  return decision.plan;
}

export function planInstruction(plan: Plan): string {
  return `Follow this plan in order. Call plan_update as you start each step and as you end it.\n${describePlan(plan)}`;
}

/** A plan is a thought, so hooks see it before anyone else does. A redaction reaches its fields through `data.plan`. */
async function governed(host: Host, plan: Plan): Promise<Plan> {
  const ruling = await govern(host, 'plan:think', 'agent.think', Json.of({ content: describePlan(plan), plan }));
  if (ruling.verdict === 'block') throw new RunFailure(blockedBecause('the plan', ruling));
  const left = Json.trusted(ruling.data).get('plan')?.value as Partial<Plan> | null | undefined;
  const isStep = (step: Plan['steps'][number] | null): boolean =>
    typeof step?.title === 'string' && typeof (step.description ?? '') === 'string';
  const isPlan =
    typeof left?.goal === 'string' && Array.isArray(left.steps) && left.steps.length > 0 && left.steps.every(isStep);
  return isPlan ? newPlan(left.goal as string, left.steps as Plan['steps']) : plan;
}

function show(host: Host, name: string, plan: Plan): Promise<void> {
  host.progress.plan = plan;
  return once(host, name, () => host.emit({ type: 'plan', plan }));
}

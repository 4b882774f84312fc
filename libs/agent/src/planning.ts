import { Json } from '#contracts';
import type { TextPart } from '#llm';
import { type Brief, draftPlan } from './advisers.js';
import { type Host, Parked, PLAN_DECISION, type PlanDecision, RunFailure, type Task } from './host.js';
import { describePlan, MAX_PLAN_STEPS, newPlan, type Plan } from './plan.js';
import { markedParts } from './prompt.js';
import { blockedBecause, govern, once } from './steps.js';
import type { Tool } from './tools/tool.js';

/**
 * Returns the prompt that tells the model its plan. In `plan` mode a person must confirm the plan first. In other modes
 * the plan is only guidance, and the run continues without one if drafting fails.
 */
export async function makePlan(
  host: Host,
  task: Task,
  brief: Brief,
  tools: readonly Tool[],
): Promise<TextPart[] | undefined> {
  const draft = (name: string): Promise<Plan | undefined> => draftPlan(host, task.agent, name, brief, tools);
  const drafted = (await draft('plan:draft')) ?? (task.mode === 'plan' ? await draft('plan:redraft') : undefined);
  if (!drafted && task.mode === 'plan') throw new RunFailure('the model twice gave no plan that could be read');
  if (!drafted) return undefined;

  // A plan counts as thinking, so hooks see it before anyone else. Redactions reach its fields through `data.plan`.
  const thought = Json.of({ content: describePlan(drafted), plan: drafted });
  const ruling = await govern(host, 'plan:think', 'agent.think', thought);
  if (ruling.verdict === 'block') throw new RunFailure(blockedBecause('the plan', ruling));
  const proposed = planIn(Json.trusted(ruling.data));
  if (!proposed && task.mode === 'plan')
    throw new RunFailure('a hook rewrote the plan, and data.plan no longer has a goal and steps with titles');
  if (!proposed) return undefined;

  await show(host, 'plan:proposed', proposed);
  const plan = task.mode === 'plan' ? await confirmed(host) : proposed;
  const text = `Follow this plan in order. Call plan_update as you start each step and as you end it.\n${describePlan(plan)}`;
  return [{ type: 'text', text }, ...markedParts('context', ruling.context)];
}

async function confirmed(host: Host): Promise<Plan> {
  const decision = host.journal.recall(PLAN_DECISION) as PlanDecision | undefined;
  if (!decision) throw new Parked({ plan: true });
  await show(host, 'plan:confirmed', decision.plan);
  return decision.plan;
}

function planIn(data: Json): Plan | undefined {
  const { goal, steps } = (data.get('plan')?.value ?? {}) as Partial<Plan>;
  const isStep = (step: Plan['steps'][number] | null): boolean =>
    typeof step?.title === 'string' && (step.description === undefined || typeof step.description === 'string');
  const isPlan = typeof goal === 'string' && Array.isArray(steps) && steps.length > 0 && steps.every(isStep);
  return isPlan ? newPlan(goal, steps.slice(0, MAX_PLAN_STEPS)) : undefined;
}

function show(host: Host, name: string, plan: Plan): Promise<void> {
  host.progress.plan = plan;
  return once(host, name, () => host.emit({ type: 'plan', plan }));
}

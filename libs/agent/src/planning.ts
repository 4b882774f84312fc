import { Json } from '#contracts';
import type { TextPart } from '#llm';
import { type RunHost, RunSuspended, PLAN_DECISION_STEP, type PlanDecision, RunFailure, type RunTask } from './host.js';
import { blockedMessage, raiseAndDecide, runOnce } from './journal.js';
import { describePlan, MAX_PLAN_STEPS, newPlan, type Plan } from './progress.js';
import { taggedParts } from './prompt.js';
import { draftPlan, type TaskSummary } from './side-prompts.js';
import type { Tool } from './tools/tool.js';

/**
 * Returns the prompt that tells the model its plan. In `plan` mode a person must confirm the plan first. In other modes
 * the plan is only guidance, and the run continues without one if drafting fails.
 */
export async function makePlan(
  host: RunHost,
  task: RunTask,
  summary: TaskSummary,
  tools: readonly Tool[],
): Promise<TextPart[] | undefined> {
  const draft = (name: string): Promise<Plan | undefined> => draftPlan(host, task.agent, name, summary, tools);
  const drafted = (await draft('plan:draft')) ?? (task.mode === 'plan' ? await draft('plan:redraft') : undefined);
  if (!drafted && task.mode === 'plan') throw new RunFailure('the model twice gave no plan that could be read');
  if (!drafted) return undefined;

  // A plan counts as thinking, so hooks see it before anyone else. Redactions reach its fields through `data.plan`.
  const thought = Json.of({ content: describePlan(drafted), plan: drafted });
  const decision = await raiseAndDecide(host, 'plan:think', 'agent.think', thought);
  if (decision.verdict === 'block') throw new RunFailure(blockedMessage('the plan', decision));
  const proposed = readHookPlan(Json.trusted(decision.data));
  if (!proposed && task.mode === 'plan')
    throw new RunFailure('a hook rewrote the plan, and data.plan no longer has a goal and steps with titles');
  if (!proposed) return undefined;

  await publishPlan(host, 'plan:proposed', proposed);
  const plan = task.mode === 'plan' ? await requireConfirmedPlan(host) : proposed;
  const text = `Follow this plan in order. Call plan_update as you start each step and as you end it.\n${describePlan(plan)}`;
  return [{ type: 'text', text }, ...taggedParts('context', decision.context)];
}

async function requireConfirmedPlan(host: RunHost): Promise<Plan> {
  const decision = host.journal.get(PLAN_DECISION_STEP) as PlanDecision | undefined;
  if (!decision) throw new RunSuspended({ plan: true });
  await publishPlan(host, 'plan:confirmed', decision.plan);
  return decision.plan;
}

function readHookPlan(data: Json): Plan | undefined {
  const { goal, steps } = (data.get('plan')?.value ?? {}) as Partial<Plan>;
  const isStep = (step: Plan['steps'][number] | null): boolean =>
    typeof step?.title === 'string' && (step.description === undefined || typeof step.description === 'string');
  const isPlan = typeof goal === 'string' && Array.isArray(steps) && steps.length > 0 && steps.every(isStep);
  return isPlan ? newPlan(goal, steps.slice(0, MAX_PLAN_STEPS)) : undefined;
}

function publishPlan(host: RunHost, name: string, plan: Plan): Promise<void> {
  host.progress.plan = plan;
  return runOnce(host, name, () => host.emit({ type: 'plan', plan }));
}

export const STEP_STATUSES = ['pending', 'running', 'done', 'skipped', 'failed'] as const;
export const MAX_PLAN_STEPS = 50;

export interface PlanStep {
  title: string;
  description: string;
  status: (typeof STEP_STATUSES)[number];
}

export interface Plan {
  goal: string;
  steps: PlanStep[];
}

export function newPlan(goal: string, steps: readonly { title: string; description?: string }[]): Plan {
  return { goal, steps: steps.map(({ title, description = '' }) => ({ title, description, status: 'pending' })) };
}

export function describePlan({ goal, steps }: Plan): string {
  const lines = steps.map(
    ({ title, description }, index) => `${index + 1}. ${title}${description && `: ${description}`}`,
  );
  return [`Goal: ${goal}`, ...lines].join('\n');
}

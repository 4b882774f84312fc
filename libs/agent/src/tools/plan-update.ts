import { Integer, OneOf } from '#contracts';
import { MAX_PLAN_STEPS, type PlanStep, STEP_STATUSES } from '../progress.js';
import { defineTool } from './tool.js';
import { ToolError } from './tool-error.js';

class PlanUpdate {
  @Integer({ description: 'The number of the step, from 1.', min: 1, max: MAX_PLAN_STEPS })
  step!: number;

  @OneOf({ description: 'Where it stands now.', values: STEP_STATUSES })
  status!: PlanStep['status'];
}

export const planUpdate = defineTool({
  name: 'plan_update',
  description: 'Reports progress on one step of the plan that you were given.',
  input: PlanUpdate,
  category: 'plan',
  readOnly: true,
  needs: [],
  run({ step, status }, { progress: { plan } }) {
    if (!plan) throw new ToolError('not_found', 'this task has no plan');
    if (step > plan.steps.length) throw new ToolError('not_found', `the plan has only ${plan.steps.length} steps`);
    return `Step ${step} is ${status}.`;
  },
  apply({ step, status }, progress) {
    const { plan } = progress;
    if (plan)
      progress.plan = {
        ...plan,
        steps: plan.steps.map((each, index) => (index === step - 1 ? { ...each, status } : each)),
      };
  },
});

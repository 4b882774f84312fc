import { HOOK_MODES, invalidField } from '#contracts';
import { defineKind } from '../../kind.js';
import { stageWarnings } from '../prompt/prompt.kind.js';
import { checkTemplate } from '../prompt/template.js';
import { AgentConfig } from './agent.config.js';
import { decide } from './decide.js';
import { deliver } from './deliver.js';

export const agentKind = defineKind<AgentConfig>({
  name: 'agent',
  description: 'Starts a run of an agent on the event: for a verdict, or to get something done.',
  config: AgentConfig,
  modes: HOOK_MODES,
  startsRuns: true,
  defaults: (mode) => ({ timeoutMs: mode === 'async' ? 120_000 : 60_000, concurrency: 10 }),
  async check({ config, events, services }) {
    const warnings = checkTemplate(config.task, events, 'config.task');
    if (!(await services.hasAgent(config.agent))) {
      const advice = `make ${JSON.stringify(config.agent)} first, with POST /v1/agents`;
      throw invalidField('config.agent', `config.agent names no agent: ${advice}`);
    }
    return [...warnings, ...stageWarnings(events)];
  },
  decide,
  deliver,
});

import { Injectable } from '@nestjs/common';
import type { Connection } from '#contracts';
import {
  AGENT_DEFAULTS,
  type AgentSpec,
  AgentsStore,
  checkAgent,
  CreateAgentDto,
  MAX_AGENTS,
  type StoredAgent,
} from '../../agents/index.js';
import { pickChanged } from '../../tenancy/index.js';
import type { PlannedState } from '../planning/planned-state.js';
import { type CheckedEntry, StoreSection } from './section.js';

@Injectable()
export class AgentsSection extends StoreSection<StoredAgent> {
  static readonly key = 'agents';
  static readonly resource = 'agent';
  static readonly shape = CreateAgentDto;
  readonly limit = MAX_AGENTS;

  constructor(agents: AgentsStore) {
    super(agents);
  }

  export({ spec }: StoredAgent): object {
    const { name, connection, model } = spec;
    return { name, connection, model, ...pickChanged<AgentSpec>({ ...spec, ...AGENT_DEFAULTS }, spec) };
  }

  async check(entry: CreateAgentDto, state: PlannedState): Promise<CheckedEntry<AgentSpec>> {
    const spec = { ...AGENT_DEFAULTS, ...entry };
    const sources = { ownTools: state.names('tool'), connections: state.all<Connection>('connection') };
    return { spec, warnings: await checkAgent(spec, state.lookups, sources) };
  }
}

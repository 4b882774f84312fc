import { Injectable } from '@nestjs/common';
import type { Connection } from '#contracts';
import type { Transaction } from '#platform';
import {
  AGENT_DEFAULTS,
  type AgentSpec,
  AgentsStore,
  checkAgent,
  CreateAgentDto,
  MAX_AGENTS,
  type StoredAgent,
} from '../../agents/index.js';
import { changedPart, type ConfigTransaction } from '../../tenancy/index.js';
import type { Outlook } from '../outlook.js';
import type { Checked, Created, Section, View, Writes } from '../section.js';
import { writeEach } from './write-each.js';

@Injectable()
export class AgentsSection implements Section<CreateAgentDto, StoredAgent, AgentSpec> {
  static readonly key = 'agents';
  static readonly resource = 'agent';
  static readonly shape = CreateAgentDto;
  readonly limit = MAX_AGENTS;

  constructor(private readonly agents: AgentsStore) {}

  load(transaction: Transaction, tenantId: string): Promise<StoredAgent[]> {
    return this.agents.all(tenantId, transaction);
  }

  nameOf({ spec }: StoredAgent): string {
    return spec.name;
  }

  view({ spec }: StoredAgent): View {
    return { clear: spec, shown: spec };
  }

  export({ spec }: StoredAgent): object {
    const { name, connection, model } = spec;
    return { name, connection, model, ...changedPart<AgentSpec>({ ...spec, ...AGENT_DEFAULTS }, spec) };
  }

  async check(entry: CreateAgentDto, _stored: StoredAgent | undefined, outlook: Outlook): Promise<Checked<AgentSpec>> {
    const wanted = { ...AGENT_DEFAULTS, ...entry };
    const connection = async (name: string): Promise<Connection | undefined> =>
      outlook.find('connection', name) as Connection | undefined;
    const warnings = await checkAgent(
      wanted,
      { connection },
      {
        ownTools: outlook.all('tool').map(([name]) => name),
        connections: outlook.all('connection').map(([, clear]) => clear as Connection),
      },
    );
    return { wanted, view: { clear: wanted, shown: wanted }, warnings };
  }

  write(transaction: ConfigTransaction, tenantId: string, writes: Writes<StoredAgent, AgentSpec>): Promise<Created[]> {
    return writeEach(this.agents, transaction, tenantId, writes);
  }
}

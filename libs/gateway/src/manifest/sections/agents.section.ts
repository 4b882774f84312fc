import { Injectable } from '@nestjs/common';
import type { Connection } from '#contracts';
import type { Transaction } from '#platform';
import { checkAgent } from '../../agents/agent-spec.js';
import { AGENT_DEFAULTS, type AgentSpec, CreateAgentDto } from '../../agents/agents.dto.js';
import { AgentsStore, MAX_AGENTS, type StoredAgent } from '../../agents/agents.store.js';
import { changedFields } from '../../configuration/changed-fields.js';
import type { ConfigTransaction } from '../../configuration/config-changes.store.js';
import type { Outlook } from '../outlook.js';
import type { Checked, Created, Reference, Section, View, Writes } from '../section.js';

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
    const fields = changedFields<AgentSpec>(
      { name, connection, model, ...AGENT_DEFAULTS },
      spec,
    ) as (keyof AgentSpec)[];
    return { name, connection, model, ...Object.fromEntries(fields.map((field) => [field, spec[field]])) };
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

  references(clear: object): Reference[] {
    const { connection, memoryConnection } = clear as AgentSpec;
    return [...new Set([connection, memoryConnection ?? connection])].map((name) => ({ resource: 'connection', name }));
  }

  async write(
    transaction: ConfigTransaction,
    tenantId: string,
    { remove, update, create }: Writes<StoredAgent, AgentSpec>,
  ): Promise<Created[]> {
    for (const stored of remove) await this.agents.remove(transaction, stored);
    for (const { stored, wanted } of update) await this.agents.update(transaction, stored, wanted);
    const created: Created[] = [];
    for (const wanted of create) created.push({ id: (await this.agents.insert(transaction, tenantId, wanted)).id });
    return created;
  }
}

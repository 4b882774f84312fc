import { History } from 'lucide-react';
import type { ReactNode } from 'react';
import { useLocation, useNavigate, useParams } from 'react-router';
import type { Schemas } from '#sdk';
import { useGet } from '../../api/queries.js';
import { toLabel } from '../../schema-form/index.js';
import { DeleteButton } from '../../shared/resource-actions.js';
import { useCan } from '../../shell/me.js';
import {
  Card,
  Code,
  DescriptionList,
  formatDuration,
  LinkButton,
  Loaded,
  Page,
  Tabs,
  Warnings,
} from '../../ui/index.js';
import { AgentChat } from './agent-chat.js';
import { AgentForm } from './agent-form.js';

type Agent = Schemas['Agent'];

const BACK = { to: '/agents', label: 'Agents' };

export function AgentPage({ tab }: { tab: 'chat' | 'settings' }): ReactNode {
  const { id = '' } = useParams();
  const warnings = (useLocation().state as { warnings?: string[] } | null)?.warnings ?? [];
  const query = useGet('/v1/agents/{id}', { path: { id } });
  const canChat = useCan('events');
  const agent = query.data;
  const base = `/agents/${encodeURIComponent(id)}`;
  const actions = agent && (
    <>
      <LinkButton icon={History} to={`/agents/runs?agent=${encodeURIComponent(agent.name)}`}>
        Runs
      </LinkButton>
      <DeleteButton noun="agent" name={agent.name} path="/v1/agents/{id}" id={agent.id} returnTo="/agents">
        It takes no new runs. Its past runs and its users' memories stay.
      </DeleteButton>
    </>
  );
  return (
    <div className="agent-page" data-tab={canChat ? tab : 'settings'}>
      <Page
        title={agent?.name ?? 'Agent'}
        back={BACK}
        description={agent && `${agent.model} through ${agent.connection}`}
        actions={actions}
      >
        {canChat && (
          <Tabs
            label="Agent"
            tabs={[
              { to: base, label: 'Chat' },
              { to: `${base}/settings`, label: 'Settings' },
            ]}
          />
        )}
        <Warnings warnings={warnings} />
        <Loaded query={query}>
          {(loaded) =>
            canChat && tab === 'chat' ? (
              <AgentChat key={loaded.id} agent={loaded} />
            ) : (
              <Settings key={loaded.id} agent={loaded} />
            )
          }
        </Loaded>
      </Page>
    </div>
  );
}

function Settings({ agent }: { agent: Agent }): ReactNode {
  const navigate = useNavigate();
  const canManage = useCan('manage');
  const onDone = ({ id, warnings }: Schemas['SavedAgent']): unknown => {
    if (warnings.length > 0) scrollTo({ top: 0 });
    // Navigate by id: the URL may contain the agent's old name.
    return navigate(`/agents/${id}/settings`, { replace: true, state: { warnings } });
  };
  return (
    <div className="agent-form">
      <Card>{canManage ? <AgentForm stored={agent} onDone={onDone} /> : <ReadOnly agent={agent} />}</Card>
    </div>
  );
}

function ReadOnly({ agent }: { agent: Agent }): ReactNode {
  const { id: _id, createdAt: _made, updatedAt: _changed, instructions, tools, timeBudgetMs, ...rest } = agent;
  const shown = (value: string | number | boolean | null): ReactNode =>
    typeof value === 'boolean' ? (value ? 'On' : 'Off') : value || null;
  const facts = Object.fromEntries(Object.entries(rest).map(([name, value]) => [toLabel(name), shown(value)]));
  return (
    <>
      <DescriptionList
        facts={{ ...facts, Tools: tools.join(', ') || 'None', 'Time budget': formatDuration(timeBudgetMs) }}
      />
      {instructions && <Code label="instructions" text={instructions} />}
    </>
  );
}

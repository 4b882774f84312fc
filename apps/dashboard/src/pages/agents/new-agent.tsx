import { Cable } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { useNavigate } from 'react-router';
import { call } from '../../api/client.js';
import { MAX_PAGE, useGet } from '../../api/queries.js';
import { SchemaDialog } from '../../schema-form/index.js';
import { NotFound } from '../../shell/area-routes.js';
import { useCan } from '../../shell/me.js';
import { Button, Card, Empty, Loaded, Page } from '../../ui/index.js';
import { AgentForm } from './agent-form.js';

const MODEL_KINDS = ['anthropic', 'openai'];

export function NewAgent(): ReactNode {
  const navigate = useNavigate();
  const connections = useGet('/v1/connections', MAX_PAGE);
  if (!useCan('manage')) return <NotFound />;
  return (
    <Page title="New agent" back={{ to: '/agents', label: 'Agents' }}>
      <div className="agent-form">
        <Card>
          <Loaded query={connections}>
            {({ items }) => {
              const models = items.filter(({ kind }) => MODEL_KINDS.includes(kind));
              if (models.length === 0) return <FirstConnection />;
              return (
                <AgentForm
                  initial={models.length === 1 ? { connection: models[0]!.name } : undefined}
                  onCancel={() => void navigate('/agents')}
                  onDone={({ id, warnings }) => navigate(`/agents/${id}`, { state: { warnings } })}
                />
              );
            }}
          </Loaded>
        </Card>
      </div>
    </Page>
  );
}

function FirstConnection(): ReactNode {
  const [open, setOpen] = useState(false);
  const button = (
    <Button variant="primary" onClick={() => setOpen(true)}>
      Connect a model
    </Button>
  );
  return (
    <>
      <Empty title="An agent needs a model" icon={Cable} action={button}>
        Add a connection to Anthropic, OpenAI or a server that speaks the protocol of either.
      </Empty>
      {open && (
        <SchemaDialog
          title="Connect a model"
          schema="CreateConnection"
          order={['name', 'kind', 'apiKey', 'baseUrl']}
          fields={{
            kind: { choices: MODEL_KINDS, hint: 'The protocol that it speaks.' },
            baseUrl: { hint: "Leave it empty for the provider's own service." },
          }}
          save={(body) => call('post', '/v1/connections', { body })}
          done="Connection created"
          onClose={() => setOpen(false)}
        />
      )}
    </>
  );
}

import type { ReactNode } from 'react';
import type { Schemas } from '#sdk';
import { call } from '../../api/client.js';
import { EditButton, type SchemaFormOptions } from '../../schema-form/index.js';
import { DeleteButton } from '../../shared/resource-actions.js';
import { TestButton } from '../../shared/test-button.js';

export type Connection = Schemas['Connection'];

export const CONNECTION_FORM: SchemaFormOptions = {
  schema: 'CreateConnection',
  order: ['name', 'kind', 'baseUrl', 'apiKey'],
  fields: {
    baseUrl: { hint: "What the service's own SDK takes. For Anthropic's or OpenAI's own service, leave it empty." },
    apiKey: { hint: 'Stored encrypted, and never shown again.' },
    timeoutMs: { label: 'Time limit of a tool call', placeholder: 'e.g. 10 min', onlyFor: 'mcp' },
    idleTimeoutMs: { label: 'Time limit without progress', onlyFor: 'mcp' },
  },
};

export function BaseUrl({ connection: { baseUrl } }: { connection: Connection }): ReactNode {
  return baseUrl ? <code>{baseUrl}</code> : <span className="muted">The maker's own</span>;
}

export function ConnectionActions({ connection, inRow }: { connection: Connection; inRow?: boolean }): ReactNode {
  const { id, name } = connection;
  const params = { path: { id } };
  return (
    <>
      <TestButton small={inRow} name={name} test={() => call('post', '/v1/connections/{id}/test', { params })} />
      <EditButton
        small={inRow}
        {...CONNECTION_FORM}
        stored={connection}
        save={(body) => call('patch', '/v1/connections/{id}', { params, body })}
      />
      <DeleteButton
        noun="connection"
        name={name}
        path="/v1/connections/{id}"
        id={id}
        returnTo={inRow ? undefined : '/connections'}
      >
        Its stored key and headers go with it, and apps that reach it through the proxy are refused. A connection that a
        hook, agent or command uses cannot be deleted.
      </DeleteButton>
    </>
  );
}

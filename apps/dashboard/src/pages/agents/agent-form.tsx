import type { ReactNode } from 'react';
import type { Schemas } from '#sdk';
import { call } from '../../api/client.js';
import { type Override, SchemaForm } from '../../schema-form/index.js';
import { ToolPicker } from './tool-picker.js';

const ORDER = ['name', 'connection', 'model', 'instructions', 'tools'];
const FIELDS: Record<string, Override> = {
  connection: { hint: 'The provider of the model.' },
  tools: {
    hint: 'Tick them, or type names and patterns with *.',
    render: (field) => <ToolPicker {...field} />,
  },
};

interface AgentFormProps {
  stored?: Schemas['Agent'];
  initial?: object;
  onDone: (saved: Schemas['SavedAgent']) => unknown;
  onCancel?: () => void;
}

export function AgentForm({ stored, ...rest }: AgentFormProps): ReactNode {
  const save = (body: never): Promise<Schemas['SavedAgent']> =>
    stored
      ? call('patch', '/v1/agents/{id}', { params: { path: { id: stored.id } }, body })
      : call('post', '/v1/agents', { body });
  return (
    <SchemaForm
      schema="CreateAgent"
      stored={stored}
      order={ORDER}
      fields={FIELDS}
      save={save}
      done={stored ? 'Agent saved' : 'Agent created'}
      {...rest}
    />
  );
}

import { type ReactNode, useState } from 'react';
import type { Schemas } from '#sdk';
import { call } from '../../api/client.js';
import { exactText } from '../../api/exact.js';
import { useAction } from '../../api/queries.js';
import { SchemaFields, useSchemaForm } from '../../schema-form/index.js';
import {
  Badge,
  Callout,
  Card,
  Code,
  Empty,
  DescriptionList,
  Form,
  formatDuration,
  sentenceCase,
  Status,
} from '../../ui/index.js';
import type { Hook } from './hook-parts.js';

const FIELDS = {
  type: { placeholder: 'One that the hook takes' },
  data: { placeholder: 'A sample that fits the type', hint: 'JSON.' },
};

export function HookTest({ hook }: { hook: Hook }): ReactNode {
  const [initial] = useState({ type: hook.events.find((type) => !type.includes('*')) });
  const form = useSchemaForm({ schema: 'TestEvent', initial, fields: FIELDS, order: ['type', 'data'] });
  const send = useAction(
    (body: Schemas['TestEvent']) => call('post', '/v1/hooks/{id}/test', { params: { path: { id: hook.id } }, body }),
    { quiet: true },
  );
  const submit = (): void => {
    const body = form.body<Schemas['TestEvent']>();
    if (body) send.mutate(body);
  };
  return (
    <div className="columns">
      <Card title="Test event" description="One real call, with an event that is not stored.">
        <Form action={send} submit="Send test event" loading={!form.components.data} onSubmit={submit}>
          <SchemaFields form={form} />
        </Form>
      </Card>
      <Card title="Result">
        <div className="stack" role="status">
          {send.data ? <Result result={send.data} /> : <Empty title="Send an event to see the answer" />}
        </div>
      </Card>
    </div>
  );
}

function Result({ result }: { result: Schemas['TestResult'] }): ReactNode {
  const { ok, mismatch, statusCode, durationMs, error, response, answer, logs } = result;
  if (mismatch && mismatch === error) {
    return (
      <>
        <DescriptionList facts={{ Outcome: <Badge tone="warning">not called</Badge> }} />
        <Callout tone="warning">{sentenceCase(mismatch)}</Callout>
      </>
    );
  }
  const texts = { Response: answer ? null : response, Logs: logs?.join('\n') };
  return (
    <>
      {mismatch && <Callout tone="warning">{sentenceCase(mismatch)}</Callout>}
      <DescriptionList
        facts={{
          Outcome: (
            <Badge tone={ok ? 'success' : 'danger'}>{ok ? (answer ? 'answered' : 'delivered') : 'failed'}</Badge>
          ),
          Verdict: answer && <Status value={answer.block ? 'block' : (answer.verdict ?? 'allow')} />,
          'HTTP status': statusCode,
          Took: formatDuration(durationMs),
        }}
      />
      {error && <Callout tone="danger">{sentenceCase(error)}</Callout>}
      {answer && <Code json label="Answer" text={exactText(result, 'answer') ?? ''} />}
      {Object.entries(texts).map(
        ([label, text]) =>
          text && (
            <div key={label} className="field">
              <strong>{label}</strong>
              <Code label={label} text={text} />
            </div>
          ),
      )}
    </>
  );
}

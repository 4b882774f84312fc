import { History } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { useNavigate } from 'react-router';
import type { Schemas } from '#sdk';
import { call } from '../../api/client.js';
import { useAction } from '../../api/queries.js';
import { readList, SchemaFields, type SchemaFormOptions, useSchemaForm } from '../../schema-form/index.js';
import { Button, Card, Dialog, DoneButton, Form, Secret, withoutAsking } from '../../ui/index.js';
import { Backtest } from './backtest.js';
import { FilterMatches, useFilterPreview } from './filter-preview.js';
import { fieldsOf, unusedIn } from './hook-fields.js';
import type { Hook, Kind, Mode } from './hook.js';
import { Warnings } from './warnings.js';

const CHOOSING = ['events', 'filter', 'verdicts'];
const ORDER = ['name', 'config', 'mode', 'shadow'];

type Saved = Schemas['SavedHook'];

/** Edits `stored`, or else makes a hook that starts as `initial`. */
export function HookForm({ kind, initial, stored }: { kind: Kind; initial?: object; stored?: Hook }): ReactNode {
  const navigate = useNavigate();
  const form = useSchemaForm({
    schema: 'CreateHook',
    initial,
    stored,
    defaults: (draft) => kind.modes.find(({ mode }) => mode === draft('mode')),
  });
  const [saved, setSaved] = useState<Saved>();
  const [tried, setTried] = useState<Schemas['CreateHook']>();
  const show = ({ id }: Hook): void => void withoutAsking(() => navigate(`/hooks/${id}`, { replace: true }));
  const save = useAction(
    (body: never) =>
      stored
        ? call('patch', '/v1/hooks/{id}', { params: { path: { id: stored.id } }, body })
        : call('post', '/v1/hooks', { body }),
    {
      quiet: true,
      done: stored ? 'Hook saved' : 'Hook created',
      onDone: (hook) => (hook.secret || hook.warnings.length > 0 ? setSaved(hook) : show(hook)),
    },
  );
  const submit = (): void => {
    const body = form.body();
    if (body === undefined) save.reset();
    else if (stored && Object.keys(body).length === 0) show(stored);
    else save.mutate(body);
  };

  const mode = form.draft('mode') as Mode | '';
  const preview = useFilterPreview(
    readList(form.draft('events') as string),
    form.draft('filter') as string,
    mode || (kind.defaultMode ?? undefined),
  );
  const fields = fieldsOf(form, kind, preview.data?.error);
  const omit = ['kind', ...unusedIn(mode), ...(kind.modes.length === 1 ? ['mode'] : [])];
  const part = (options: Partial<SchemaFormOptions>): typeof form => ({
    ...form,
    options: { ...form.options, fields, omit, ...options },
  });
  const backtest = !stored && (
    <Button icon={History} onClick={() => setTried(form.body())}>
      Backtest first
    </Button>
  );
  return (
    <>
      <Form
        loading={!form.components.data}
        action={save}
        submit={stored ? 'Save' : 'Create hook'}
        onSubmit={submit}
        onCancel={() => void navigate(stored ? `/hooks/${stored.id}` : '/hooks')}
        unsaved={form.isDirty && !saved}
        extra={backtest}
      >
        <div className="columns">
          <Card title="What it does">
            <SchemaFields form={part({ omit: [...omit, ...CHOOSING], order: ORDER })} />
          </Card>
          <Card title="Which events">
            <SchemaFields form={part({})} only={['events']} />
            <Warnings warnings={preview.data?.warnings ?? []} />
            <SchemaFields form={part({})} only={['filter']} />
            <FilterMatches preview={preview} />
            {mode !== 'blocking' && <SchemaFields form={part({})} only={['verdicts']} />}
          </Card>
        </div>
      </Form>
      {tried && (
        <Dialog wide title="Backtest this draft" onClose={() => setTried(undefined)}>
          <Backtest subject={{ hook: tried }} kind={kind} mode={mode || kind.defaultMode} />
        </Dialog>
      )}
      {saved && (
        <Dialog title={`${saved.name} is saved`} onClose={() => show(saved)}>
          {saved.secret && <Secret label="signing secret" value={saved.secret} />}
          <Warnings warnings={saved.warnings} />
          <DoneButton onClick={() => show(saved)} />
        </Dialog>
      )}
    </>
  );
}

import { CalendarClock, Plus } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { Link } from 'react-router';
import type { Schemas } from '#sdk';
import { call } from '../../api/client.js';
import { useAction, usePages } from '../../api/queries.js';
import { SchemaDialog } from '../../schema-form/index.js';
import { DeleteButton } from '../../shared/resource-actions.js';
import { useCan } from '../../shell/me.js';
import { Button, Callout, type Column, Empty, Page, Switch, TableCard, Time } from '../../ui/index.js';
import { AGENTS_TABS } from './layout.js';

type Schedule = Schemas['Schedule'];

const REFRESH_MS = 10_000;

const requestFor = ({ id }: Schedule): { params: { path: { id: string } } } => ({ params: { path: { id } } });

export function Schedules(): ReactNode {
  const pages = usePages('/v1/schedules', undefined, { everyMs: REFRESH_MS });
  const canManage = useCan('manage');
  const [open, setOpen] = useState<{ stored?: Schedule }>();
  const stored = pages.items?.find(({ id }) => id === open?.stored?.id) ?? open?.stored;
  const columns: Column<Schedule>[] = [
    { title: 'Name', grow: true, cell: (schedule) => <Name schedule={schedule} /> },
    { title: 'Time zone', secondary: true, cell: ({ timezone }) => timezone },
    {
      title: 'Last run',
      secondary: true,
      cell: ({ lastRunAt }) => (lastRunAt ? <Time value={lastRunAt} /> : <span className="muted">Never</span>),
    },
    {
      title: 'Next run',
      cell: ({ nextRunAt }) => (nextRunAt ? <Time value={nextRunAt} /> : <span className="muted">Off</span>),
    },
  ];
  const controls: Column<Schedule> = {
    title: 'Actions',
    hideTitle: true,
    right: true,
    cell: (schedule) => (
      <div className="row schedule-controls">
        <EnabledSwitch schedule={schedule} />
        <Button small aria-label={`Edit ${schedule.name}`} onClick={() => setOpen({ stored: schedule })}>
          Edit
        </Button>
        <DeleteButton noun="schedule" name={schedule.name} path="/v1/schedules/{id}" id={schedule.id}>
          It will not fire again. To keep it for later, switch it off instead.
        </DeleteButton>
      </div>
    ),
  };
  const add = canManage && (
    <Button variant="primary" icon={Plus} onClick={() => setOpen({})}>
      New schedule
    </Button>
  );
  const description = (
    <>
      Each raises <Link to="/events?type=cron.execute">cron.execute</Link> at set times. A hook of the kind{' '}
      <code>agent</code> turns that into a run.
    </>
  );
  return (
    <Page tabs={AGENTS_TABS} title="Schedules" description={description} actions={add}>
      {pages.items
        ?.filter(({ lastError }) => lastError)
        .map(({ id, name, lastError }) => (
          <Callout key={id} tone="warning">
            The last firing of {name} raised no event: {lastError}
          </Callout>
        ))}
      <TableCard
        label="Schedules"
        pages={pages}
        columns={canManage ? [...columns, controls] : columns}
        empty={
          <Empty title="No schedules yet" icon={CalendarClock}>
            Add one for work that comes round, such as a briefing each morning.
          </Empty>
        }
      />
      {open && (
        <SchemaDialog
          title={stored ? `Edit ${stored.name}` : 'New schedule'}
          schema="CreateSchedule"
          stored={stored}
          initial={{ timezone: Intl.DateTimeFormat().resolvedOptions().timeZone }}
          order={['name', 'cron', 'timezone', 'data']}
          fields={{ timezone: { label: 'Time zone' } }}
          save={(body) =>
            stored
              ? call('patch', '/v1/schedules/{id}', { ...requestFor(stored), body })
              : call('post', '/v1/schedules', { body })
          }
          done={stored ? 'Schedule saved' : 'Schedule created'}
          onClose={() => setOpen(undefined)}
        />
      )}
    </Page>
  );
}

function Name({ schedule: { name, cron } }: { schedule: Schedule }): ReactNode {
  return (
    <>
      <strong>{name}</strong>
      <br />
      <code className="muted">{cron}</code>
    </>
  );
}

function EnabledSwitch({ schedule }: { schedule: Schedule }): ReactNode {
  const change = useAction(
    (enabled: boolean) => call('patch', '/v1/schedules/{id}', { ...requestFor(schedule), body: { enabled } }),
    {
      done: ({ name, enabled }) => `The schedule ${name} is ${enabled ? 'on' : 'off'}`,
    },
  );
  return (
    <Switch
      label={<span className="hidden-visually">{schedule.name} is on</span>}
      checked={change.isPending ? change.variables : schedule.enabled}
      onChange={(enabled) => change.mutate(enabled)}
    />
  );
}

import type { ReactNode } from 'react';
import { Navigate, Route, Routes, useParams } from 'react-router';
import { useGet } from '../../api/queries.js';
import { useCan } from '../../shell/me.js';
import { Card, Loaded, Page, Tabs } from '../../ui/index.js';
import { Backtest } from './backtest.js';
import { HookActions } from './hook-actions.js';
import { HookForm } from './hook-form.js';
import { HookOverview } from './hook-overview.js';
import { HookTest } from './hook-test.js';
import { Health, type Hook, type Kind, REFRESH_MS, State, summaryOf, useOptions } from './hook.js';
import { SwitchedOff } from './hooks-page.js';

const BACK = { to: '/hooks', label: 'Hooks' };

export function HookPage(): ReactNode {
  const { id = '' } = useParams();
  const query = useGet('/v1/hooks/{id}', { path: { id } }, { everyMs: REFRESH_MS });
  const options = useOptions();
  const canManage = useCan('manage');
  const hook = query.data;
  const kind = options.data?.kinds.find(({ name }) => name === hook?.kind);
  return (
    <Page
      title={hook?.name ?? 'Hook'}
      back={BACK}
      description={hook && <code className="hook-summary">{summaryOf(hook)}</code>}
      badges={
        hook && (
          <>
            <State hook={hook} />
            <Health hook={hook} />
          </>
        )
      }
      actions={canManage && hook && kind && <HookActions hook={hook} kind={kind} />}
    >
      <SwitchedOff />
      <Loaded query={query}>
        {(loaded) =>
          canManage ? (
            <Loaded query={options}>{() => kind && <Managed key={id} hook={loaded} kind={kind} />}</Loaded>
          ) : (
            <HookOverview hook={loaded} />
          )
        }
      </Loaded>
    </Page>
  );
}

function Managed({ hook, kind }: { hook: Hook; kind: Kind }): ReactNode {
  const home = `/hooks/${hook.id}`;
  const tabs = ['Edit', 'Test', 'Backtest'].map((label) => ({ label, to: `${home}/${label.toLowerCase()}` }));
  const backtest = (
    <Card title="Backtest" description="What the hook would have done with past events.">
      <Backtest subject={{ hookId: hook.id }} kind={kind} mode={hook.mode} />
    </Card>
  );
  return (
    <>
      <Tabs label="This hook" tabs={[{ label: 'Overview', to: home }, ...tabs]} />
      <Routes>
        <Route index element={<HookOverview hook={hook} />} />
        <Route path="edit" element={<HookForm kind={kind} stored={hook} />} />
        <Route path="test" element={<HookTest hook={hook} />} />
        <Route path="backtest" element={backtest} />
        <Route path="*" element={<Navigate to={home} replace />} />
      </Routes>
    </>
  );
}

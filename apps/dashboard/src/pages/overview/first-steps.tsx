import { Check, KeyRound } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { Link } from 'react-router';
import type { Schemas } from '#sdk';
import { call } from '../../api/client.js';
import { useAction, useGet } from '../../api/queries.js';
import { Can, useMe } from '../../shell/me.js';
import { writeStorage, readStorage } from '../../shell/storage.js';
import { Button, Card, Code, LinkButton } from '../../ui/index.js';

const REFRESH_MS = 2000;
const HOOKS_PAGE_SIZE = 100;

interface Progress {
  known: boolean;
  shown: boolean;
  hooks: Schemas['Hook'][];
  sent: boolean;
  /** The id of a successful delivery. */
  deliveryId?: string;
  hide: () => void;
}

/** The steps are shown until the user hides them or a delivery succeeds; after a success, until the page is left. */
export function useFirstSteps(): Progress {
  const storageKey = `first-steps-hidden:${useMe().tenant?.id}`;
  const [shown, setShown] = useState(readStorage('localStorage', storageKey) ? false : undefined);
  const options = { everyMs: shown === true && REFRESH_MS, enabled: shown !== false };
  const hooks = useGet('/v1/hooks', { query: { limit: HOOKS_PAGE_SIZE } }, options);
  const month = useGet('/v1/stats', { query: { range: 'month' } }, options);
  const deliveries = useGet('/v1/deliveries', { query: { status: 'delivered', limit: 1 } }, options);
  const deliveryId = deliveries.data?.items[0]?.id;
  const reads = [hooks, month, deliveries];
  if (shown === undefined && reads.every((read) => read.isFetchedAfterMount))
    setShown(reads.every((read) => read.isSuccess) && !deliveryId && !month.data?.total.delivered);
  return {
    known: shown !== undefined,
    shown: shown === true,
    hooks: hooks.data?.items ?? [],
    sent: Boolean(month.data?.total.events || deliveryId),
    deliveryId,
    hide: () => (writeStorage('localStorage', storageKey, '1'), setShown(false)),
  };
}

/** An event type that matches the pattern, and that a caller may post. */
function sampleEventType(pattern = '*'): string {
  return ['*', 'message.*'].includes(pattern) ? 'message.receive' : pattern.replace(/\*$/, 'test');
}

/** The browser does not keep the API key, so the command uses a newly created key or an environment variable. */
function CurlCommand({ type }: { type: string }): ReactNode {
  const newKey = useAction(() => call('post', '/v1/keys', { body: { name: 'first steps', scopes: ['events'] } }));
  const apiKey = newKey.data?.apiKey;
  const command = `curl ${location.origin}/v1/events \\
  -H "Authorization: Bearer ${apiKey ?? '$HOOKLINE_API_KEY'}" \\
  -H "Content-Type: application/json" \\
  -d '{"type": "${type}", "data": {"role": "user", "content": "hello"}}'`;
  return (
    <>
      {apiKey ? (
        <p className="muted">
          The command has a new key that can only post events. It is not shown again, and you can revoke it under{' '}
          <Link to="/settings/keys">Keys</Link>.
        </p>
      ) : (
        <>
          <p className="muted">
            The command needs a <Link to="/settings/keys">key</Link> with the scope <code>events</code>. If you have
            one, first run <code>export HOOKLINE_API_KEY=&lt;your key&gt;</code>.
          </p>
          <Can scope="manage">
            <Button icon={KeyRound} busy={newKey.isPending} onClick={() => newKey.mutate()}>
              Make a key and fill it in
            </Button>
          </Can>
        </>
      )}
      <Code label="command" text={command} />
    </>
  );
}

export function FirstSteps({ hooks, sent, deliveryId, hide }: Progress): ReactNode {
  const receivers = hooks.filter(({ mode, enabled }) => enabled && mode !== 'blocking');
  const pattern = receivers.flatMap(({ events }) => events).find((each) => !each.startsWith('hookline.'));
  const hooked = hooks.length > 0;
  const close = (
    <Button small variant="ghost" onClick={hide}>
      Hide
    </Button>
  );
  return (
    <Card title="Three steps to the first delivery" description="Each ticks itself off." actions={close}>
      <ol className="first-steps">
        <Step number={1} title="Register a hook" done={hooked}>
          <p className="muted">Give it a URL of yours, and the events that it should get.</p>
          <Can scope="manage">
            <LinkButton variant="primary" to="/hooks/new">
              New hook
            </LinkButton>
          </Can>
        </Step>
        <Step number={2} title="Send an event" done={sent} open={!deliveryId}>
          <p className="muted">A hook gets only the events that come after it.</p>
          <CurlCommand type={sampleEventType(pattern)} />
        </Step>
        <Step number={3} title="See it arrive" done={deliveryId !== undefined}>
          <p className="muted">
            Every attempt is under <Link to="/deliveries">Deliveries</Link>, with its request and response.
            {hooked &&
              receivers.length === 0 &&
              ' Only an enabled async or sync hook gets deliveries, and you have none.'}
          </p>
        </Step>
      </ol>
      {deliveryId ? (
        <p role="status">
          It has arrived. <Link to={`/deliveries/${deliveryId}`}>See the delivery</Link>
        </p>
      ) : (
        <p className="muted">
          Just looking? <code>hookline demo</code> fills a fresh tenant with real traffic, so that every page has
          something to show.
        </p>
      )}
    </Card>
  );
}

function Step(props: { number: number; title: string; done: boolean; open?: boolean; children: ReactNode }): ReactNode {
  const { number, title, done, open = !done, children } = props;
  return (
    <li>
      <span className="first-step-mark" data-tone={done ? 'success' : 'neutral'} aria-hidden>
        {done ? <Check /> : number}
      </span>
      <div>
        <h3>
          {title}
          {done && <span className="hidden-visually">: done</span>}
        </h3>
        {open && children}
      </div>
    </li>
  );
}

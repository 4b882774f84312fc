import { Check } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { Link } from 'react-router';
import { useGet } from '../../api/queries.js';
import { Can } from '../../shell/me.js';
import { Card, Code, LinkButton } from '../../ui/index.js';

const EVERY_MS = 2000;

interface Progress {
  known: boolean;
  shown: boolean;
  hooked: boolean;
  sent: boolean;
  /** One that has arrived. */
  deliveryId?: string;
}

/** The steps are for a tenant that lacks a hook or an event. Once shown, they stay until the page is left. */
export function useFirstSteps(): Progress {
  const [shown, setShown] = useState<boolean>();
  const options = { everyMs: shown === true && EVERY_MS };
  const hooks = useGet('/v1/hooks', { query: { limit: 1 } }, options);
  const month = useGet('/v1/stats', { query: { range: 'month' } }, options);
  const deliveries = useGet('/v1/deliveries', { query: { status: 'delivered', limit: 1 } }, options);
  const deliveryId = deliveries.data?.items[0]?.id;
  const hooked = Boolean(hooks.data?.items.length);
  const sent = Boolean(month.data?.total.events || deliveryId);
  const reads = [hooks, month, deliveries];
  if (shown === undefined && reads.every((read) => read.isFetchedAfterMount))
    setShown(reads.every((read) => read.isSuccess) && !deliveryId && !(hooked && sent));
  return { known: shown !== undefined, shown: shown === true, hooked, sent, deliveryId };
}

export function FirstSteps({ hooked, sent, deliveryId }: Progress): ReactNode {
  const command = `curl ${location.origin}/v1/events \\
  -H "Authorization: Bearer $HOOKLINE_API_KEY" \\
  -H "Content-Type: application/json" \\
  -d '{"type": "message.receive", "data": {"role": "user", "content": "hello"}}'`;
  return (
    <Card title="Three steps to the first delivery" description="Each ticks itself off.">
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
          <p className="muted">
            Use a <Link to="/settings/keys">key</Link> with the scope <code>events</code>. A hook gets only the events
            that come after it.
          </p>
          <Code label="command" text={command} />
        </Step>
        <Step number={3} title="See it arrive" done={deliveryId !== undefined}>
          <p className="muted">
            Every attempt is under <Link to="/deliveries">Deliveries</Link>, with its request and response.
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

import { Check } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { Link } from 'react-router';
import type { Schemas } from '#sdk';
import { useGet } from '../../api/queries.js';
import { KeyedSnippets } from '../../shared/keyed-snippets.js';
import { OtherWaysIn } from '../../shared/other-ways-in.js';
import { Can, useMe } from '../../shell/me.js';
import { writeStorage, readStorage } from '../../shell/storage.js';
import { Button, Card, LinkButton } from '../../ui/index.js';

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

function eventSnippets(type: string, apiKey: string | undefined): Record<string, string> {
  const url = location.origin;
  return {
    curl: `curl ${url}/v1/events \\
  -H "Authorization: Bearer ${apiKey ?? '$HOOKLINE_API_KEY'}" \\
  -H "Content-Type: application/json" \\
  -d '{"type": "${type}", "data": {"role": "user", "content": "hello"}}'`,
    Python: `# pip install ./libs/sdk-python, in Hookline's folder
from hookline import Hookline

hookline = Hookline(url="${url}"${apiKey ? `, api_key="${apiKey}"` : ''})
hookline.send("${type}", {"role": "user", "content": "hello"})`,
    TypeScript: `// npm run pack:sdk in Hookline's folder, then install the file that it writes
import { Hookline } from '@hookline/sdk';

const hookline = new Hookline({ url: '${url}'${apiKey ? `, apiKey: '${apiKey}'` : ''} });
await hookline.send({ type: '${type}', data: { role: 'user', content: 'hello' } });`,
  };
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
          <KeyedSnippets
            label="that sends an event"
            keyName="first steps"
            scope="events"
            snippets={(apiKey) => eventSnippets(sampleEventType(pattern), apiKey)}
          />
          <p className="muted">
            <OtherWaysIn />
          </p>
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

import type { ReactNode } from 'react';
import { Card, DescriptionList, Snippets } from '../ui/index.js';
import { useCustomer } from './customer.js';
import { pollingSnippets } from './snippets.js';

export function Polling(): ReactNode {
  const url = `${location.origin}/v1/customers/${encodeURIComponent(useCustomer().customerId)}/events`;
  return (
    <div className="split">
      <Card
        title="Poll for events"
        description="With no public server, ask for your events instead. You need no endpoint."
      >
        <Snippets label="that polls" snippets={pollingSnippets(url)} />
        <p className="muted">
          Put a token in <code>EVENTS_TOKEN</code>. Ask whoever gave you this page for a long-lived, read-only one: the
          link to this page is not meant for a program, and expires.
        </p>
      </Card>
      <Card title="The answer">
        <DescriptionList
          facts={{
            items: 'The events, oldest first, each as an endpoint would get it.',
            nextCursor: (
              <>
                Save it, and send it as <code>cursor</code> next time, to get each event once. It does not expire.
              </>
            ),
            caughtUp: 'If false, more events are waiting, so ask again at once.',
          }}
        />
        <p className="muted">
          Add <code>type</code> to the query for only one type, and <code>limit</code> for up to 1,000 events at a time.
        </p>
      </Card>
    </div>
  );
}

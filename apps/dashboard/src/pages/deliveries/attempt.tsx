import { ChevronRight } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { Schemas } from '#sdk';
import { exactText } from '../../api/exact.js';
import { useGet } from '../../api/queries.js';
import { toCurlCommand } from '../../shared/curl.js';
import { StatusCode } from '../../shared/delivery-parts.js';
import { Badge, Code, CopyButton, formatDuration, Loaded, sentenceCase, Time, tryParseJson } from '../../ui/index.js';

interface AttemptProps {
  attempt: Schemas['Attempt'];
  number: number;
  eventId: string;
  latest: boolean;
}

const isJson = (text: string): boolean => typeof tryParseJson(text) === 'object';

export function Attempt({ attempt, number, eventId, latest }: AttemptProps): ReactNode {
  const { startedAt, durationMs, statusCode, error, response, request } = attempt;
  const [chosen, setChosen] = useState<boolean>();
  const open = chosen ?? latest;
  return (
    <details className="attempt" open={open}>
      <summary className="row" onClick={(event) => (event.preventDefault(), setChosen(!open))}>
        <ChevronRight />
        <strong>Attempt {number}</strong>
        {statusCode === null ? (
          <Badge tone={error ? 'danger' : 'success'}>{error ? 'error' : 'done'}</Badge>
        ) : (
          <StatusCode code={statusCode} />
        )}
        <span className="muted attempt-when">
          {formatDuration(durationMs)} · <Time exact value={startedAt} />
        </span>
      </summary>
      {open && (
        <div className="stack card-body">
          {error && <p className="field-error">{sentenceCase(error)}</p>}
          <section>
            <h3>Response</h3>
            {response ? (
              <Code label={`response to attempt ${number}`} json={isJson(response)} text={response} />
            ) : (
              <p className="muted">{statusCode === null ? 'There was none.' : 'It had no body.'}</p>
            )}
          </section>
          {request && <SentRequest request={request} number={number} eventId={eventId} />}
        </div>
      )}
    </details>
  );
}

function SentRequest({
  request,
  number,
  eventId,
}: {
  request: Schemas['SentRequest'];
  number: number;
  eventId: string;
}): ReactNode {
  const { url, headers, bodyFrom, truncated } = request;
  const payload = useGet('/v1/events/{id}/payload', { path: { id: eventId } }, { enabled: bodyFrom !== 'transform' });
  const path = bodyFrom === 'data' ? ['payload', 'data'] : ['payload'];
  const body = bodyFrom === 'transform' ? request.body : payload.data && exactText(payload.data, ...path);
  const head = [`POST ${url}`, ...Object.entries(headers).map(([name, value]) => `${name}: ${value}`)];
  const shown = body !== undefined && <Code label={`body of attempt ${number}`} json={isJson(body)} text={body} />;
  return (
    <section>
      <div className="row attempt-head">
        <h3>Request</h3>
        {body !== undefined && !truncated && !body.includes('\0') && (
          <CopyButton label="curl command" text={toCurlCommand({ url, headers, body })}>
            Copy as curl
          </CopyButton>
        )}
      </div>
      <Code label={`headers of attempt ${number}`} text={head.join('\n')} />
      {bodyFrom === 'transform' ? shown : <Loaded query={payload}>{() => shown}</Loaded>}
      <p className="muted">
        {bodyFrom === 'transform' &&
          `The hook’s transform made the body${truncated ? ', of which this is the start' : ''}. `}
        Secrets are hidden. The signature and its timestamp are not kept, so a copy is unsigned.
      </p>
    </section>
  );
}

import { LoaderCircle } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { Schemas } from '#sdk';
import { call } from '../../api/client.js';
import { useAction, useGet } from '../../api/queries.js';
import { useMe } from '../../shell/me.js';
import {
  Button,
  Callout,
  Code,
  Countdown,
  Dialog,
  Form,
  LinkButton,
  Switch,
  TextField,
  useSecondsLeft,
} from '../../ui/index.js';

const CHAT_SCOPES = ['events', 'approve'] as const;
const REFRESH_MS = 1500;

export function PairingDialog({ onClose }: { onClose: () => void }): ReactNode {
  const [name, setName] = useState('');
  const [chats, setChats] = useState(false);
  const { scopes } = useMe();
  const offer = useAction(
    () => {
      const body = { name: name.trim() || undefined, scopes: chats ? [...CHAT_SCOPES] : undefined };
      return call('post', '/v1/devices/pairings', { body });
    },
    { quiet: true },
  );
  return (
    <Dialog title="Pair a device" onClose={onClose}>
      {offer.data ? (
        <PairingProgress offer={offer.data} renew={() => offer.mutate()} />
      ) : (
        <Form action={offer} submit="Get a code" onSubmit={() => offer.mutate()} onCancel={onClose}>
          <TextField
            label="Name"
            path="name"
            optional
            hint="Otherwise it takes the computer's name."
            value={name}
            onChange={setName}
          />
          {CHAT_SCOPES.every((scope) => scopes.includes(scope)) && (
            <Switch
              label="Let it chat and approve"
              hint="Its key may then also post events, start runs and decide any approval."
              checked={chats}
              onChange={setChats}
            />
          )}
        </Form>
      )}
    </Dialog>
  );
}

function PairingProgress({ offer, renew }: { offer: Schemas['Pairing']; renew: () => void }): ReactNode {
  const { id: pairingId, code, expiresAt } = offer;
  const expired = useSecondsLeft(expiresAt) === 0;
  const { data } = useGet('/v1/devices', { query: { pairingId } }, { everyMs: !expired && REFRESH_MS });
  const device = data?.items.find(({ online }) => online);
  if (device)
    return (
      <>
        <div role="alert">
          <Callout tone="success">{device.name} is connected.</Callout>
        </div>
        <div className="row form-buttons">
          <LinkButton variant="primary" to={`/devices/${device.id}`}>
            Open the device
          </LinkButton>
        </div>
      </>
    );
  if (expired)
    return (
      <>
        <Callout tone="warning">The code has expired.</Callout>
        <div className="row form-buttons">
          <Button variant="primary" onClick={renew}>
            Get a new code
          </Button>
        </div>
      </>
    );
  return (
    <>
      <p className="pairing-code">{code}</p>
      <p>Run this on the computer. The code works once.</p>
      <Code label="command" text={`hookline desktop --url ${location.origin} --pair ${code}`} />
      <p className="muted">
        It shares nothing and allows no tool until asked to. Add <code>--watch desktop</code> or{' '}
        <code>--allow-dir ~/notes</code>, for example.
      </p>
      <p className="row muted pairing-wait">
        <LoaderCircle className="spin" />
        <span>
          Waiting for the device. The code lasts another <Countdown until={expiresAt} />.
        </span>
      </p>
    </>
  );
}

import { Activity, type ReactNode, useState } from 'react';
import { useAction } from '../api/queries.js';
import {
  ActionButton,
  Button,
  Callout,
  Card,
  Empty,
  Form,
  LoadError,
  Loading,
  loadPage,
  sentenceCase,
  TextField,
} from '../ui/index.js';
import { tenantBasePath } from './tenant-url.js';
import logo from './logo.svg';
import { type Me, MeContext } from './me.js';
import { extractApiKey } from './extract-api-key.js';
import { refreshAuth, signIn, signOut, useAuthState } from './auth.js';

/**
 * Shows the sign-in form in place of its children until someone is signed in. The URL is kept, so the requested page
 * follows. When a sign-in ends, the page is hidden but keeps its state, so an unsaved form survives.
 */
export function AuthGate({ children }: { children: ReactNode }): ReactNode {
  const auth = useAuthState();
  const [me, setMe] = useState<Me>();
  if (auth.state === 'signedIn' && auth.me !== me) setMe(auth.me);
  return (
    <>
      {me && (
        <Activity
          key={`${me.admin} ${me.name} ${me.tenant?.id}`}
          mode={auth.state === 'signedIn' ? 'visible' : 'hidden'}
        >
          <MeContext value={me}>{children}</MeContext>
        </Activity>
      )}
      {auth.state !== 'signedIn' && (
        <main className="stack sign-in" data-state={auth.state}>
          {auth.state === 'loading' && <Loading />}
          {auth.state === 'failed' && <LoadError error={auth.error} retry={() => refreshAuth()} />}
          {auth.state === 'signedOut' && <SignIn notice={auth.notice} />}
          {auth.state === 'wrongTenant' && <OtherTenant me={auth.me} />}
        </main>
      )}
    </>
  );
}

/** Does not redirect: the same page of the user's own tenant could be mistaken for the one that was linked. */
function OtherTenant({ me: { admin, tenant } }: { me: Me }): ReactNode {
  const actions = (
    <div className="row">
      <Button variant="primary" onClick={() => loadPage(`${tenantBasePath(tenant?.id)}/${admin ? 'tenants' : ''}`)}>
        {admin ? 'See all tenants' : 'Go to your tenant'}
      </Button>
      {!admin && (
        <ActionButton act={() => signOut(location.pathname + location.search)}>Sign in with another key</ActionButton>
      )}
    </div>
  );
  return (
    <Empty title={admin ? 'There is no such tenant' : 'This address is of another tenant'} action={actions}>
      {admin ? 'The tenant that this address names may have been deleted.' : `You are signed in to ${tenant?.name}.`}
    </Empty>
  );
}

function SignIn({ notice }: { notice?: string }): ReactNode {
  const [typed, setTyped] = useState('');
  const action = useAction(
    async () => {
      const apiKey = extractApiKey(typed);
      if (!apiKey) throw new Error('Paste a key first.');
      await signIn({ apiKey });
    },
    { quiet: true },
  );
  return (
    <>
      <title>Sign in · Hookline</title>
      <img src={logo} alt="" />
      <h1>Sign in to Hookline</h1>
      <Card>
        {notice && !action.error && <Callout tone="warning">{sentenceCase(notice)}</Callout>}
        <Form action={action} submit="Sign in" unsaved={false} onSubmit={() => action.mutate()}>
          <TextField
            label="API key"
            path="apiKey"
            hint="A tenant's key, or the admin key."
            type="password"
            autoComplete="current-password"
            // oxlint-disable-next-line jsx-a11y/no-autofocus -- it is the page's only field
            autoFocus
            placeholder="hl_…"
            value={typed}
            onChange={setTyped}
          />
        </Form>
      </Card>
      <p className="muted">
        <code>npm start</code> prints a key, and a link that signs you in.
      </p>
    </>
  );
}

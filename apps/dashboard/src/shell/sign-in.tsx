import { type ReactNode, useState } from 'react';
import { useAction } from '../api/queries.js';
import { Callout, Card, Field, Form, sentence } from '../ui/index.js';
import logo from './logo.svg';
import { pastedKey } from './pasted-key.js';
import { signIn } from './visit.js';

export function SignIn({ notice }: { notice?: string }): ReactNode {
  const [typed, setTyped] = useState('');
  const action = useAction(
    async () => {
      const apiKey = pastedKey(typed);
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
        {notice && !action.error && <Callout tone="warning">{sentence(notice)}</Callout>}
        <Form action={action} submit="Sign in" unsaved={false} onSubmit={() => action.mutate()}>
          <Field label="API key" path="apiKey" hint="A tenant's key, or the admin key.">
            {(control) => (
              <input
                {...control}
                type="password"
                autoComplete="current-password"
                // oxlint-disable-next-line jsx-a11y/no-autofocus -- it is the page's only field
                autoFocus
                placeholder="hl_…"
                value={typed}
                onChange={({ target }) => setTyped(target.value)}
              />
            )}
          </Field>
        </Form>
      </Card>
      <p className="muted">
        <code>npm start</code> prints a key, and a link that signs you in.
      </p>
    </>
  );
}

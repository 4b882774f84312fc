import { KeyRound } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link } from 'react-router';
import { call } from '../api/client.js';
import { useAction } from '../api/queries.js';
import { Can, type Scope } from '../shell/me.js';
import { Button, Snippets } from '../ui/index.js';

interface KeyedSnippetsProps {
  label: string;
  /** The name and the only scope of the key that the button makes. */
  keyName: string;
  scope: Scope;
  /** Without a key, the code reads `HOOKLINE_API_KEY`. */
  snippets: (apiKey: string | undefined) => Record<string, string>;
}

/** Code that needs an API key. The browser keeps none, so it uses a newly made key or an environment variable. */
export function KeyedSnippets({ label, keyName, scope, snippets }: KeyedSnippetsProps): ReactNode {
  const newKey = useAction(() => call('post', '/v1/keys', { body: { name: keyName, scopes: [scope] } }));
  const apiKey = newKey.data?.apiKey;
  return (
    <div className="stack snippets">
      <Snippets label={label} snippets={snippets(apiKey)} />
      <p className="muted" aria-live="polite">
        {apiKey ? (
          <>
            The code has a new key with only the scope <code>{scope}</code>. It is not shown again, and you can revoke
            it under <Link to="/settings/keys">Keys</Link>.
          </>
        ) : (
          <>
            The code needs a <Link to="/settings/keys">key</Link> with the scope <code>{scope}</code>. If you have one,
            first run <code>export HOOKLINE_API_KEY=&lt;your key&gt;</code>.
          </>
        )}
      </p>
      {!apiKey && (
        <Can scope="manage">
          <div>
            <Button icon={KeyRound} busy={newKey.isPending} onClick={() => newKey.mutate()}>
              Make a key and fill it in
            </Button>
          </div>
        </Can>
      )}
    </div>
  );
}

import { BookOpen, LogOut } from 'lucide-react';
import type { ReactNode } from 'react';
import { useAction } from '../api/queries.js';
import { Button, mayDiscard } from '../ui/index.js';
import { useMe } from './me.js';
import { ThemeChoice } from './theme.js';
import { signOut } from './visit.js';

export function SideFoot(): ReactNode {
  const { admin, name, tenant } = useMe();
  const leave = useAction(() => signOut());
  const [who, where] = admin ? ['Admin', 'Every tenant'] : [name, tenant?.name];
  return (
    <div className="side-foot">
      <div>
        <a className="side-docs" href="/docs" target="_blank" rel="noreferrer">
          <BookOpen />
          API docs
        </a>
        <ThemeChoice />
      </div>
      <div>
        <p className="side-who">
          <strong title={who}>{who}</strong>
          <span className="muted" title={where}>
            {where}
          </span>
        </p>
        <Button
          variant="ghost"
          icon={LogOut}
          aria-label="Sign out"
          busy={leave.isPending}
          onClick={() => void mayDiscard().then((may) => may && leave.mutate())}
        />
      </div>
    </div>
  );
}

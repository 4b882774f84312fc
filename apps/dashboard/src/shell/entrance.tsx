import type { ReactNode } from 'react';
import { Failed, Loading } from '../ui/index.js';
import { MeContext } from './me.js';
import { SignIn } from './sign-in.js';
import { resume, useVisit } from './visit.js';

/** Stands in for its children until someone is signed in. The address stays, so the asked page follows. */
export function Entrance({ children }: { children: ReactNode }): ReactNode {
  const visit = useVisit();
  if (visit.state === 'in') return <MeContext value={visit.me}>{children}</MeContext>;
  return (
    <main className="entrance" data-state={visit.state}>
      {visit.state === 'loading' && <Loading />}
      {visit.state === 'failed' && <Failed error={visit.error} retry={() => resume()} />}
      {visit.state === 'out' && <SignIn notice={visit.notice} />}
    </main>
  );
}

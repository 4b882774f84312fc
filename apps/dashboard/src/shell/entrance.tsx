import { Activity, type ReactNode, useState } from 'react';
import { useAction } from '../api/queries.js';
import { Button, Empty, Failed, leaveFor, Loading } from '../ui/index.js';
import { baseOf } from './address.js';
import { type Me, MeContext } from './me.js';
import { SignIn } from './sign-in.js';
import { resume, signOut, useVisit } from './visit.js';

/**
 * Stands in for its children until someone is signed in. The address stays, so the asked page follows. When a sign-in
 * ends, the page is hidden and not dropped, so that an unsaved form is still there after the next one.
 */
export function Entrance({ children }: { children: ReactNode }): ReactNode {
  const visit = useVisit();
  const [me, setMe] = useState<Me>();
  if (visit.state === 'in' && visit.me !== me) setMe(visit.me);
  return (
    <>
      {me && (
        <Activity key={`${me.admin} ${me.name} ${me.tenant?.id}`} mode={visit.state === 'in' ? 'visible' : 'hidden'}>
          <MeContext value={me}>{children}</MeContext>
        </Activity>
      )}
      {visit.state !== 'in' && (
        <main className="entrance" data-state={visit.state}>
          {visit.state === 'loading' && <Loading />}
          {visit.state === 'failed' && <Failed error={visit.error} retry={() => resume()} />}
          {visit.state === 'out' && <SignIn notice={visit.notice} />}
          {visit.state === 'elsewhere' && <OtherTenant me={visit.me} />}
        </main>
      )}
    </>
  );
}

/** The same page of another tenant would be mistaken for the one that the link means. */
function OtherTenant({ me: { admin, tenant } }: { me: Me }): ReactNode {
  const leave = useAction(() => signOut(location.pathname + location.search));
  const actions = (
    <div className="row">
      <Button variant="primary" onClick={() => leaveFor(`${baseOf(tenant?.id)}/${admin ? 'tenants' : ''}`)}>
        {admin ? 'See all tenants' : 'Go to your tenant'}
      </Button>
      {!admin && (
        <Button busy={leave.isPending} onClick={() => leave.mutate()}>
          Sign in with another key
        </Button>
      )}
    </div>
  );
  return (
    <Empty title={admin ? 'There is no such tenant' : 'This address is of another tenant'} action={actions}>
      {admin ? 'The tenant that this address names may have been deleted.' : `You are signed in to ${tenant?.name}.`}
    </Empty>
  );
}

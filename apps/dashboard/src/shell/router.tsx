import { type ReactNode, useEffect, useEffectEvent } from 'react';
import { createBrowserRouter, NavigationType, RouterProvider, useBlocker } from 'react-router';
import { hasUnsaved, confirmDiscard } from '../ui/index.js';
import { tenantBasePath } from './tenant-url.js';
import { ErrorBoundary } from './error-boundary.js';
import { useMe } from './me.js';
import { Shell } from './shell.js';

type Router = ReturnType<typeof createBrowserRouter>;

let current: Router | undefined;

function routerAt(basename: string): Router {
  if (current?.basename === basename) return current;
  current?.dispose();
  const element = (
    <ErrorBoundary>
      <LeaveGuard />
      <Shell />
    </ErrorBoundary>
  );
  return (current = createBrowserRouter([{ path: '*', element }], { basename }));
}

/** The pages of the tenant that the address names. */
export function TenantRouter(): ReactNode {
  return <RouterProvider router={routerAt(tenantBasePath(useMe().tenant?.id) || '/')} />;
}

/** Holds back a link, Back or Forward that would take an unsaved form away, and asks. */
function LeaveGuard(): ReactNode {
  const blocker = useBlocker(({ currentLocation: from, nextLocation: to, historyAction }) => {
    // A filter replaces the query and leaves the page where it is.
    const leaves =
      from.pathname !== to.pathname || (from.search !== to.search && historyAction !== NavigationType.Replace);
    return leaves && hasUnsaved();
  });
  const settle = useEffectEvent((discard: boolean) => (discard ? blocker.proceed?.() : blocker.reset?.()));
  // For each blocker, not each state: React may never draw the "unblocked" between two that follow closely.
  useEffect(() => {
    if (blocker.state === 'blocked') void confirmDiscard().then(settle);
  }, [blocker]);
  return null;
}

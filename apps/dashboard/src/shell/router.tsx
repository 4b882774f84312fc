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

/** The pages of the current tenant. */
export function TenantRouter(): ReactNode {
  return <RouterProvider router={routerAt(tenantBasePath(useMe().tenant?.id) || '/')} />;
}

/** Asks for confirmation before a link, Back or Forward would discard an unsaved form. */
function LeaveGuard(): ReactNode {
  const blocker = useBlocker(({ currentLocation: from, nextLocation: to, historyAction }) => {
    // A filter replaces the query and leaves the page where it is.
    const leaves =
      from.pathname !== to.pathname || (from.search !== to.search && historyAction !== NavigationType.Replace);
    return leaves && hasUnsaved();
  });
  const settle = useEffectEvent((discard: boolean) => (discard ? blocker.proceed?.() : blocker.reset?.()));
  // Depends on the blocker, not its state: React may skip the "unblocked" render between two quick blocks.
  useEffect(() => {
    if (blocker.state === 'blocked') void confirmDiscard().then(settle);
  }, [blocker]);
  return null;
}

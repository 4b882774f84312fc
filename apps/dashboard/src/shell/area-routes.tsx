import { SearchX } from 'lucide-react';
import type { ComponentType, ReactNode } from 'react';
import { useRoutes } from 'react-router';
import { Empty, LinkButton, Page } from '../ui/index.js';

/** The component that an area's routes.tsx exports. `pages` is keyed by the path below the area. */
export function areaRoutes(pages: Record<string, ReactNode>): ComponentType {
  const routes = Object.entries({ ...pages, '*': <NotFound /> }).map(([path, element]) => ({ path, element }));
  return () => useRoutes(routes);
}

export function NotFound(): ReactNode {
  return (
    <Page title="Not found">
      <Empty title="There is no such page" icon={SearchX} action={<LinkButton to="/">Go to the start</LinkButton>}>
        The address may be mistyped, or your key may not have the scope for it.
      </Empty>
    </Page>
  );
}

import { createContext, type ReactNode, use } from 'react';

export type Scope = 'events' | 'read' | 'manage' | 'approve' | 'device' | 'proxy' | 'adapter';

export interface Tenant {
  id: string;
  name: string;
}

/** Who is signed in, and in which tenant. */
export interface Me {
  name: string;
  admin: boolean;
  scopes: readonly string[];
  tenant: Tenant | null;
}

export const MeContext = createContext<Me>({ name: '', admin: false, scopes: [], tenant: null });

export function useMe(): Me {
  return use(MeContext);
}

export function useCan(scope: Scope): boolean {
  return useMe().scopes.includes(scope);
}

/** Renders its children only if the signed-in key has the scope. */
export function Can({ scope, children }: { scope: Scope; children: ReactNode }): ReactNode {
  return useCan(scope) ? children : null;
}

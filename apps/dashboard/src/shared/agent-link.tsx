import type { ReactNode } from 'react';
import { Link } from 'react-router';
import { MAX_PAGE, useGet } from '../api/queries.js';

/** Links use the id, since a name such as "new" or "runs" is the URL of another page. */
export function useAgentId(name: string): string | undefined {
  return useGet('/v1/agents', MAX_PAGE).data?.items.find((each) => each.name === name)?.id;
}

/** Plain text if no agent has this name. */
export function AgentLink({ name }: { name: string }): ReactNode {
  const id = useAgentId(name);
  return id ? <Link to={`/agents/${id}`}>{name}</Link> : name;
}

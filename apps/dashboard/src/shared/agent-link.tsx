import type { ReactNode } from 'react';
import { Link } from 'react-router';
import { useGet } from '../api/queries.js';

/** Links go by id, since a name such as "new" or "runs" is the address of another page. */
export function useAgentId(name: string): string | undefined {
  return useGet('/v1/agents', { query: { limit: 1000 } }).data?.items.find((each) => each.name === name)?.id;
}

/** A name that no agent has is only text. */
export function AgentLink({ name }: { name: string }): ReactNode {
  const id = useAgentId(name);
  return id ? <Link to={`/agents/${id}`}>{name}</Link> : name;
}

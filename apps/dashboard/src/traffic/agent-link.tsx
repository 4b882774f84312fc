import type { ReactNode } from 'react';
import { Link } from 'react-router';
import { useGet } from '../api/queries.js';

/** By its id, since a name such as "new" or "runs" is the address of another page. A name that no agent has is text. */
export function AgentLink({ name }: { name: string }): ReactNode {
  const agent = useGet('/v1/agents', { query: { limit: 1000 } }).data?.items.find((each) => each.name === name);
  return agent ? <Link to={`/agents/${agent.id}`}>{name}</Link> : name;
}

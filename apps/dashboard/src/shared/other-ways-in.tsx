import type { ReactNode } from 'react';
import { Link } from 'react-router';

/** How events come without anyone writing code that posts them. */
export function OtherWaysIn(): ReactNode {
  return (
    <>
      An app that calls a model or an MCP server only needs another base URL and key, which its{' '}
      <Link to="/connections">connection</Link> shows. For a coding agent, run <code>hookline setup</code> with{' '}
      <code>claude-code</code>, <code>codex</code>, <code>gemini</code>, <code>copilot</code> or <code>opencode</code>,
      and give it a key with only the scope <code>adapter</code>.
    </>
  );
}

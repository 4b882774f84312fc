import { inspectMcpServer, MAX_TOOLS, type McpFindings, ServerRefusal, ToolError } from '#agent';
import type { Connection } from '#contracts';
import type { Egress } from '#egress';
import { fails, type Finding, notThatService, statusFault, works } from './probe.js';

const MAX_NAMED = 10;
const UNSUPPORTED_REVISION = /-32022\b/;

export async function probeMcp(connection: Connection, egress: Egress): Promise<Finding> {
  try {
    return findingOf(await inspectMcpServer(connection, egress));
  } catch (error) {
    if (error instanceof ServerRefusal) return refusalOf(error, connection);
    if (!(error instanceof ToolError)) throw error;
    return fails(error.kind === 'timeout' ? `timed out: ${error.message}` : error.message);
  }
}

function findingOf({ dialect, usable, leftOut, renamed, shortened }: McpFindings): Finding {
  const offer = usable > 0 ? `and offers tools: runs get ${usable}` : 'but offers no tools that runs can use';
  const detail = [
    `the MCP server speaks ${dialect}, ${offer}`,
    listed('Left out', leftOut),
    listed('Some arguments are renamed for the model in', renamed),
    listed('The model gets a shortened schema for', shortened),
    usable > MAX_TOOLS && `A model is offered ${MAX_TOOLS} tools at once, and must search for the rest`,
  ].filter(Boolean);
  return (usable === 0 && leftOut.length > 0 ? fails : works)(detail.join('. '));
}

function listed(heading: string, names: string[]): string | false {
  const more = names.length > MAX_NAMED ? ` and ${names.length - MAX_NAMED} more` : '';
  return names.length > 0 && `${heading}: ${names.slice(0, MAX_NAMED).join(', ')}${more}`;
}

function refusalOf({ message, answer: { status, code } }: ServerRefusal, connection: Connection): Finding {
  if (UNSUPPORTED_REVISION.test(message))
    return fails('the MCP server speaks none of the revisions that Hookline does, which are 2024-11-05 to 2026-07-28');
  if (status === undefined)
    return fails(
      `the MCP server ${code ? `answered with the error ${Number(code)}` : 'ended the session'}, and gave no tools`,
    );
  return statusFault(status, connection) ?? notThatService(status, 'an MCP server', fixFor(connection));
}

function fixFor({ baseUrl }: Connection): string | undefined {
  const { pathname } = new URL(baseUrl as string);
  if (/\/sse\/?$/.test(pathname)) return 'no HTTP+SSE stream opens there either; try /mcp in place of /sse';
  return /\/mcp\/?$/.test(pathname) ? undefined : 'baseUrl is the endpoint itself, which usually ends in /mcp';
}

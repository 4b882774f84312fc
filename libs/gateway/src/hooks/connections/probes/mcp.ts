import { inspectMcpServer, MAX_TOOLS, type McpInspection, McpServerError, ToolError } from '#agent';
import type { Connection } from '#contracts';
import type { Egress } from '#egress';
import { failed, type ProbeResult, unexpectedAnswer, explainStatus, passed } from './probe-helpers.js';

const MAX_NAMED = 10;
const UNSUPPORTED_REVISION = /-32022\b/;

export async function probeMcp(connection: Connection, egress: Egress): Promise<ProbeResult> {
  try {
    return describeInspection(await inspectMcpServer(connection, egress));
  } catch (error) {
    if (error instanceof McpServerError) return explainServerError(error, connection);
    if (!(error instanceof ToolError)) throw error;
    return failed(error.kind === 'timeout' ? `timed out: ${error.message}` : error.message);
  }
}

function describeInspection({ dialect, usable, leftOut, renamed, shortened }: McpInspection): ProbeResult {
  const offer = usable > 0 ? `and offers tools: runs get ${usable}` : 'but offers no tools that runs can use';
  const detail = [
    `the MCP server speaks ${dialect}, ${offer}`,
    listNames('Left out', leftOut),
    listNames('Some arguments are renamed for the model in', renamed),
    listNames('The model gets a shortened schema for', shortened),
    usable > MAX_TOOLS && `A model is offered ${MAX_TOOLS} tools at once, and must search for the rest`,
  ].filter(Boolean);
  return (usable === 0 && leftOut.length > 0 ? failed : passed)(detail.join('. '));
}

function listNames(heading: string, names: string[]): string | false {
  const more = names.length > MAX_NAMED ? ` and ${names.length - MAX_NAMED} more` : '';
  return names.length > 0 && `${heading}: ${names.slice(0, MAX_NAMED).join(', ')}${more}`;
}

function explainServerError(
  { message, answer: { status, code } }: McpServerError,
  connection: Connection,
): ProbeResult {
  if (UNSUPPORTED_REVISION.test(message))
    return failed('the MCP server speaks none of the revisions that Hookline does, which are 2024-11-05 to 2026-07-28');
  if (status === undefined)
    return failed(
      `the MCP server ${code ? `answered with the error ${Number(code)}` : 'ended the session'}, and gave no tools`,
    );
  return explainStatus(status, connection) ?? unexpectedAnswer(status, 'an MCP server', pathAdvice(connection));
}

function pathAdvice({ baseUrl }: Connection): string | undefined {
  const { pathname } = new URL(baseUrl as string);
  if (/\/sse\/?$/.test(pathname)) return 'no HTTP+SSE stream opens there either; try /mcp in place of /sse';
  return /\/mcp\/?$/.test(pathname) ? undefined : 'baseUrl is the endpoint itself, which usually ends in /mcp';
}

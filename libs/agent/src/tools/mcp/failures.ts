import { ProtocolError, SdkError, SdkErrorCode, SdkHttpError, SseError } from '@modelcontextprotocol/client';
import { EgressError } from '#egress';
import type { SecretMask } from '../secret-mask.js';
import { egressFailure, statusFailure, ToolError, type ToolErrorKind } from '../tool-error.js';
import { McpServerError } from './remote-tool.js';

export const UNSUPPORTED_REVISION = -32_022;
const NEEDS_INPUT = 'the tool needs an answer from a person or a model, which Hookline cannot give it';

const KINDS: Record<number, ToolErrorKind> = {
  [-32_001]: 'timeout',
  // The request's headers do not match its body.
  [-32_020]: 'refused',
  [UNSUPPORTED_REVISION]: 'refused',
  [-32_600]: 'refused',
  [-32_601]: 'not_found',
  [-32_602]: 'invalid_input',
};
/** The server needs a capability that the client lacks, or wants the user to visit a page. */
const INPUT_CODES = new Set([-32_021, -32_042]);

/** Converts an error of the SDK or the transport to one that the model may read. */
export function toToolError(error: unknown, mask: SecretMask): ToolError {
  if (error instanceof ToolError) return error;
  if (error instanceof EgressError) return egressFailure(error);
  if (error instanceof ProtocolError) {
    const { code } = error;
    const said = mask.failure(`MCP error ${code}: ${error.message.replace(/^MCP error -?\d+: /, '')}`);
    const failure = INPUT_CODES.has(code)
      ? new ToolError('refused', `${NEEDS_INPUT}: ${said}`)
      : new ToolError(KINDS[code] ?? 'other', said);
    return new McpServerError(failure, { code });
  }
  const { status, text } = readHttpError(error) ?? {};
  if (status) return new McpServerError(statusFailure('the server', status, mask.failure(text ?? '')), { status });
  if (error instanceof SdkError) {
    if (error.cause instanceof EgressError || error.cause instanceof ToolError) return toToolError(error.cause, mask);
    if (error.code === SdkErrorCode.CapabilityNotSupported) return new ToolError('refused', NEEDS_INPUT);
    if (error.code === SdkErrorCode.InputRequiredRoundsExceeded)
      return new ToolError('refused', 'the server kept asking for the call again, and gave no result');
    if (error.code === SdkErrorCode.ConnectionClosed) return new ToolError('other', 'the session was closed');
  }
  if (error instanceof Error && error.message.startsWith("Server's protocol version is not supported"))
    return toToolError(new ProtocolError(UNSUPPORTED_REVISION, error.message), mask);
  return new McpServerError(new ToolError('refused', 'the server did not answer as an MCP server does'), {
    status: 200,
  });
}

/** Undefined unless the server answered with a status that is no success. */
export function readHttpError(error: unknown): { status: number; text: string } | undefined {
  if (error instanceof SdkHttpError)
    return { status: error.status, text: typeof error.data.text === 'string' ? error.data.text : '' };
  if (error instanceof SseError) return error.code && error.code >= 300 ? { status: error.code, text: '' } : undefined;
  // The HTTP+SSE transport gives the status only in its error message.
  const [, status, text = ''] =
    (error instanceof Error && /^Error POSTing.*?HTTP (\d+)\): (.*)/s.exec(error.message)) || [];
  return status ? { status: Number(status), text } : undefined;
}

export function timeoutError(ms: number): ToolError {
  return new ToolError('timeout', `the server gave no answer within ${ms} ms`);
}

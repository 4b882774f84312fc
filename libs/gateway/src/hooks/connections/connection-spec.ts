import { rejectField, type Connection, invalidField } from '#contracts';
import { credentialsOf, type Egress, restoreUrl } from '#egress';
import { checkHeaders, headerValueError, HIDDEN, hideHeaders, restoreHeaders } from '#hooks';
import { checkKindUnchanged } from '../../tenancy/index.js';
import type { CreateConnectionDto, UpdateConnectionDto } from './connections.dto.js';

export function newConnection(request: CreateConnectionDto): Connection {
  const { name, kind, baseUrl, apiKey, headers = {}, timeoutMs = null, idleTimeoutMs = null } = request;
  // An MCP address is the endpoint itself, and some servers answer only with the slash.
  const address = kind === 'mcp' ? baseUrl : baseUrl?.replace(/(?<!\/)\/+$/, '');
  return { name, kind, baseUrl: address || null, apiKey: apiKey || null, headers, timeoutMs, idleTimeoutMs };
}

/**
 * Secrets must be given again when the address changes. Otherwise anyone who may edit a connection could have them sent
 * to a server of their own.
 */
export function changedConnection(stored: Connection, request: UpdateConnectionDto): Connection {
  checkKindUnchanged('connection', stored, request);
  const given = { ...stored, ...request };
  const baseUrl = given.baseUrl && stored.baseUrl ? restoreUrl(given.baseUrl, stored.baseUrl) : given.baseUrl;
  const changed = newConnection({ ...given, baseUrl });
  const keepsKey = stored.apiKey !== null && (request.apiKey === undefined || request.apiKey === HIDDEN);
  if (changed.baseUrl === stored.baseUrl) {
    return {
      ...changed,
      apiKey: keepsKey ? stored.apiKey : changed.apiKey,
      headers: restoreHeaders(changed.headers, stored.headers),
    };
  }
  if (keepsKey) throw invalidField('apiKey', 'apiKey must be given again when baseUrl changes, or null to remove it');
  if (Object.keys(stored.headers).length > 0 && !request.headers) {
    throw invalidField('headers', 'headers must be given again when baseUrl changes, or {} to remove them');
  }
  return changed;
}

export function hiddenConnection(connection: Connection): Connection {
  return { ...connection, apiKey: connection.apiKey && HIDDEN, headers: hideHeaders(connection.headers) };
}

export function checkConnection(connection: Connection, egress: Egress): Connection {
  const { apiKey, headers } = connection;
  const urlError = baseUrlError(connection, egress);
  if (urlError) rejectField('baseUrl', urlError);
  const keyError = apiKey === null ? undefined : headerValueError(apiKey);
  if (keyError) rejectField('apiKey', keyError);
  checkHeaders(headers, 'headers');
  for (const field of ['timeoutMs', 'idleTimeoutMs'] as const)
    if (connection[field] && connection.kind !== 'mcp') rejectField(field, 'is only for the kind mcp');
  return connection;
}

function baseUrlError({ kind, baseUrl }: Connection, egress: Egress): string | undefined {
  if (baseUrl === null)
    return kind === 'anthropic' || kind === 'openai' ? undefined : `is required for the kind ${kind}`;
  const fault = egress.checkUrl(baseUrl);
  if (fault) return `cannot be used: ${fault}`;
  if (credentialsOf(baseUrl) !== undefined) return 'must not hold user:password@; put credentials in apiKey or headers';
  // Paths are appended to it, except for MCP, where it is the endpoint itself.
  return kind !== 'mcp' && /[?#]/.test(baseUrl) ? 'must have no query or fragment' : undefined;
}

import { type HttpToolSpec, InputSchemas, SERVER_TOOLS } from '#agent';
import { isId, type Json, rejectField } from '#contracts';
import { credentialsOf, type Egress, hideCredentials, parseTarget, restoreUrl } from '#egress';
import { checkHeaders, decodeSecret, HIDDEN, hideHeaders, newSecret, restoreHeaders } from '#hooks';
import { type CreateToolDto, TOOL_DEFAULTS, type UpdateToolDto } from './tools.dto.js';

export function newTool({ name, description, url, ...rest }: CreateToolDto): HttpToolSpec {
  return { name, description, url, ...TOOL_DEFAULTS, ...rest, secret: rest.secret ?? newSecret() };
}

/**
 * Applies an update. Stored credentials are not kept when the host changes, or anyone who may edit a tool could have
 * them sent to their own server.
 */
export function changedTool(stored: HttpToolSpec, request: UpdateToolDto): HttpToolSpec {
  const { secret = HIDDEN, url = stored.url, headers = stored.headers } = request;
  const changed = {
    ...stored,
    ...request,
    url: restoreUrl(url, stored.url),
    secret: secret === HIDDEN ? stored.secret : (secret ?? newSecret()),
  };
  const originChanged = URL.canParse(changed.url) && new URL(changed.url).origin !== new URL(stored.url).origin;
  if (!originChanged) return { ...changed, headers: restoreHeaders(headers, stored.headers) };
  if (Object.keys(stored.headers).length > 0 && !request.headers)
    rejectField('headers', 'must be given again when the host of url changes, or {} to remove them');
  return changed;
}

export function hiddenTool(spec: HttpToolSpec): HttpToolSpec {
  return { ...spec, url: hideCredentials(spec.url), headers: hideHeaders(spec.headers), secret: HIDDEN };
}

/** Throws a Problem that names the invalid field and quotes no secret. */
export function checkTool(spec: HttpToolSpec, egress: Egress): HttpToolSpec {
  const { name, url, headers, secret } = spec;
  if (!/^[\w-]+$/.test(name))
    rejectField('name', 'may hold only a-z, A-Z, 0-9, _ and -, which is all that models take');
  if (name.includes('__'))
    rejectField('name', 'must not hold two underscores in a row, which mark the tools of MCP servers');
  if (isId('tool', name)) rejectField('name', "must not look like one of Hookline's own tool ids");
  if (SERVER_TOOLS.some((tool) => tool.name === name))
    rejectField('name', "belongs to one of Hookline's tools; choose another");
  const urlError = egress.checkUrl(url);
  if (urlError) rejectField('url', `cannot be used: ${urlError}`);
  if (credentialsOf(url)?.includes(HIDDEN))
    rejectField('url', `has ${HIDDEN} for credentials, but none are stored for this address; give them again`);
  checkHeaders(headers, 'headers');
  const authorization = Object.keys(headers).find((header) => header.toLowerCase() === 'authorization');
  if (authorization && parseTarget(url).authorization !== undefined)
    rejectField(`headers.${authorization}`, 'conflicts with the user:password@ in url; keep one of them');
  if (!decodeSecret(secret))
    rejectField('secret', 'must be whsec_ and the padded base64 of 24 to 64 bytes; leave it out to have one made');
  return spec;
}

/** This can be slow, so do not call it inside a transaction. */
export async function checkInputSchema(schema: Json | undefined): Promise<void> {
  if (!schema) return;
  if ((schema.get('type')?.value ?? 'object') !== 'object')
    rejectField('inputSchema.type', 'must be "object"; make each argument one of its properties');
  const fault = await (await InputSchemas.load()).schemaErrorFairly(schema);
  if (fault) rejectField('inputSchema', `is not a usable JSON Schema: ${fault}`);
}

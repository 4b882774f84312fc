import { type HttpToolSpec, InputSchemas, SERVER_TOOLS } from '#agent';
import { invalidField, isId, type Json } from '#contracts';
import { credentialsOf, type Egress, hideCredentials, parseTarget, restoreUrl } from '#egress';
import { checkHeaders, decodeSecret, HIDDEN, hideHeaders, newSecret, restoreHeaders } from '#hooks';
import { type CreateToolDto, TOOL_DEFAULTS, type UpdateToolDto } from './tools.dto.js';

export function newTool({ name, description, url, ...rest }: CreateToolDto): HttpToolSpec {
  return { name, description, url, ...TOOL_DEFAULTS, ...rest, secret: rest.secret ?? newSecret() };
}

/** Credentials do not follow a changed host: else whoever may edit a tool could have them sent to itself. */
export function changedTool(stored: HttpToolSpec, request: UpdateToolDto): HttpToolSpec {
  const { secret = HIDDEN, url = stored.url, headers = stored.headers } = request;
  const changed = {
    ...stored,
    ...request,
    url: restoreUrl(url, stored.url),
    secret: secret === HIDDEN ? stored.secret : (secret ?? newSecret()),
  };
  const hasMoved = URL.canParse(changed.url) && new URL(changed.url).origin !== new URL(stored.url).origin;
  if (!hasMoved) return { ...changed, headers: restoreHeaders(headers, stored.headers) };
  if (Object.keys(stored.headers).length > 0 && !request.headers)
    refuse('headers', 'must be given again when the host of url changes, or {} to remove them');
  return changed;
}

export function hiddenTool(spec: HttpToolSpec): HttpToolSpec {
  return { ...spec, url: hideCredentials(spec.url), headers: hideHeaders(spec.headers), secret: HIDDEN };
}

/** Throws a Problem that names the field at fault and repeats no secret. */
export function checkTool(spec: HttpToolSpec, egress: Egress): HttpToolSpec {
  const { name, url, headers, secret } = spec;
  if (!/^[\w-]+$/.test(name)) refuse('name', 'may hold only a-z, A-Z, 0-9, _ and -, which is all that models take');
  if (name.includes('__'))
    refuse('name', 'must not hold two underscores in a row, which mark the tools of MCP servers');
  if (isId('tool', name)) refuse('name', "must not look like one of Hookline's own tool ids");
  if (SERVER_TOOLS.some((tool) => tool.name === name))
    refuse('name', "belongs to one of Hookline's tools; choose another");
  const urlFault = egress.checkUrl(url);
  if (urlFault) refuse('url', `cannot be used: ${urlFault}`);
  if (credentialsOf(url)?.includes(HIDDEN))
    refuse('url', `has ${HIDDEN} for credentials, but none are stored for this address; give them again`);
  checkHeaders(headers, 'headers');
  const authorization = Object.keys(headers).find((header) => header.toLowerCase() === 'authorization');
  if (authorization && parseTarget(url).authorization !== undefined)
    refuse(`headers.${authorization}`, 'conflicts with the user:password@ in url; keep one of them');
  if (!decodeSecret(secret))
    refuse('secret', 'must be whsec_ and the padded base64 of 24 to 64 bytes; leave it out to have one made');
  return spec;
}

/** It may be slow, so no transaction should be open. */
export async function checkInputSchema(schema: Json | undefined): Promise<void> {
  if (!schema) return;
  if ((schema.get('type')?.value ?? 'object') !== 'object')
    refuse('inputSchema.type', 'must be "object"; make each argument one of its properties');
  const fault = (await InputSchemas.load()).faultOf(schema);
  if (fault) refuse('inputSchema', `is not a usable JSON Schema: ${fault}`);
}

function refuse(path: string, fault: string): never {
  throw invalidField(path, `${path} ${fault}`);
}

// From revision 2026-07-28, a request repeats its method, its name and some arguments in headers, and the server refuses
// it if they differ. So what a hook changes in the body must change in the headers, which would otherwise also leak it.

import type { IncomingHttpHeaders } from 'node:http';
import type { Json, McpMessage } from '#contracts';

const PARAM_PREFIX = 'mcp-param-';
const ENCODED = /^=\?base64\?(.*)\?=$/;
const BASE64 = /^[A-Za-z\d+/]*={0,2}$/;
const PLAIN = /^(?:[!-~](?:[ -~]*[!-~])?)?$/;
const NAME_FIELDS = new Map([
  ['tools/call', 'name'],
  ['prompts/get', 'name'],
  ['resources/read', 'uri'],
]);

export function encodeHeader(text: string): string {
  return PLAIN.test(text) && !ENCODED.test(text) ? text : `=?base64?${Buffer.from(text).toString('base64')}?=`;
}

/** Undefined if it claims to be base64, and is not. */
export function decodeHeader(value: string): string | undefined {
  const base64 = ENCODED.exec(value)?.[1];
  if (base64 === undefined) return value;
  return base64.length % 4 === 0 && BASE64.test(base64) ? Buffer.from(base64, 'base64').toString() : undefined;
}

function nameOf({ method = '', params }: McpMessage): string | undefined {
  const field = method.startsWith('tasks/') ? 'taskId' : NAME_FIELDS.get(method);
  const name = field && params?.get(field)?.value;
  return typeof name === 'string' ? name : undefined;
}

function paramHeaders(headers: IncomingHttpHeaders): [name: string, value: string][] {
  return Object.entries(headers).flatMap(([name, value]) =>
    name.startsWith(PARAM_PREFIX) ? [[name, String(value)]] : [],
  );
}

/** Why the headers do not fit the message. Something behind Hookline might go by them, and not by what hooks saw. */
export function headerMismatch(headers: IncomingHttpHeaders, message: McpMessage): string | undefined {
  const { 'mcp-method': method, 'mcp-name': name } = headers;
  if (method !== undefined && method !== message.method) return 'the header Mcp-Method does not match the method';
  if (name !== undefined && nameOf(message) !== undefined && decodeHeader(String(name)) !== nameOf(message))
    return 'the header Mcp-Name does not match the name in the body';
  const broken = paramHeaders(headers).find(([, value]) => decodeHeader(value) === undefined);
  return broken && `the header ${broken[0]} is not valid base64`;
}

/** The headers for the message as hooks left it. `redact` is for one that mirrors nothing, which hooks have not seen. */
export async function mirroredHeaders(
  headers: IncomingHttpHeaders,
  before: McpMessage,
  after: McpMessage,
  redact: (text: string) => Promise<string>,
): Promise<Record<string, string>> {
  const mirrored: Record<string, string> = {};
  const set = (name: string, value: string, text: string | undefined): void => {
    if (text !== undefined) mirrored[name] = text === decodeHeader(value) ? value : encodeHeader(text);
  };
  if (headers['mcp-method'] !== undefined) mirrored['mcp-method'] = String(headers['mcp-method']);
  if (headers['mcp-name'] !== undefined) set('mcp-name', String(headers['mcp-name']), nameOf(after));
  for (const [name, value] of paramHeaders(headers)) {
    const text = decodeHeader(value) as string;
    const sources = [...argumentsLike(text, before.params?.get('arguments'), after.params?.get('arguments'))];
    // Only the tool's schema says which argument it is. A wrong guess leaks nothing: the server refuses the call.
    const source =
      sources.find(
        ({ key }) =>
          key.replaceAll(/[_-]/g, '').toLowerCase() === name.slice(PARAM_PREFIX.length).replaceAll(/[_-]/g, ''),
      ) ??
      sources.find(({ now }) => now !== text) ??
      sources[0];
    set(name, value, source ? source.now : await redact(text));
  }
  return mirrored;
}

/** The arguments, at any depth of objects, that a header with this text could mirror, and the text that each now has. */
function* argumentsLike(text: string, before?: Json, after?: Json): Generator<{ key: string; now?: string }> {
  for (const [key, value] of before?.members() ?? []) {
    const left = after?.get(key);
    if (value.kind === 'object') yield* argumentsLike(text, value, left);
    else if (value.kind === 'number' ? text !== '' && Number(text) === Number(value.text) : headerText(value) === text)
      yield { key, now: left?.equals(value) ? text : left && headerText(left) };
  }
}

function headerText(value: Json): string | undefined {
  if (value.kind === 'string') return value.value as string;
  return value.kind === 'number' || value.kind === 'boolean' ? value.text : undefined;
}

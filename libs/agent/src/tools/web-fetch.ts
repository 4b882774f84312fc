import { Integer, Json, errorMessage, Text } from '#contracts';
import { type Egress, EgressError, type EgressResponse, MAX_URL_LENGTH, parseTarget, type Target } from '#egress';
import { decodeText } from './content/decode-text.js';
import { defineTool, Redirect, type ToolInvocation } from './tool.js';
import { egressFailure, firstHeader, statusFailure, ToolError } from './tool-error.js';

const MAX_REDIRECTS = 5;
const MAX_BYTES = 2 * 1024 * 1024;
/** A little less than the loop shows of a result. */
const PART_LENGTH = 27_000;
const REDIRECTS = [301, 302, 303, 307, 308];
const HEADERS = {
  'user-agent': 'Hookline',
  accept: 'text/html, text/*;q=0.9, application/json;q=0.9, */*;q=0.1',
  'accept-encoding': 'gzip, br',
};

class WebFetch {
  @Text({ description: 'The address, starting with http:// or https://.', min: 1, max: MAX_URL_LENGTH, trim: true })
  url!: string;

  @Integer({ description: 'For a long text: the character at which to read on.', min: 0, optional: true })
  start?: number;
}

export const webFetch = defineTool({
  name: 'web_fetch',
  description: 'Reads a web page, or any other text at an address. A long one comes in parts.',
  input: WebFetch,
  category: 'system',
  readOnly: true,
  needs: ['egress'],
  async run(input, context) {
    const { url, start = 0 } = input;
    const target = parseFetchTarget(url, context.redirects > 0);
    const response = await get(target, context);
    if (response.status >= 300) {
      const next = nextUrl(url, target, response);
      if (context.redirects === MAX_REDIRECTS)
        throw new ToolError('refused', `it redirects more than ${MAX_REDIRECTS} times`);
      return new Redirect(Json.of({ url: next, start: input.start }));
    }
    const text = await readPageText(response, url, context);
    if (start > text.length) throw new ToolError('invalid_input', `the text has only ${text.length} characters`);
    let end = start + PART_LENGTH;
    if ((text.codePointAt(end - 1) ?? 0) > 0xffff) end++;
    const lines = [text.slice(start, end).toWellFormed()];
    if (context.redirects > 0) lines.unshift(`[redirected to ${url}]`);
    if (end < text.length) lines.push(`[${text.length - end} more characters; call again with start ${end}]`);
    else if (response.truncated) lines.push(`[cut off after ${MAX_BYTES} bytes]`);
    return lines.join('\n');
  },
});

async function get(
  target: Target,
  { egress, signal, timeoutMs, admitLargeBody }: ToolInvocation & { egress: Egress },
): Promise<EgressResponse> {
  const request = { target, method: 'GET', headers: HEADERS, timeoutMs, maxBytes: MAX_BYTES, signal, admitLargeBody };
  return egress.request({ ...request, resendOnStaleConnection: true }).catch((error: unknown) => {
    throw error instanceof EgressError ? egressFailure(error) : error;
  });
}

function nextUrl(url: string, target: Target, response: EgressResponse): string {
  const location = firstHeader(response, 'location');
  if (!REDIRECTS.includes(response.status) || !location) throw statusFailure(target.host, response.status);
  // A header's bytes arrive as Latin-1, and servers do send a path in raw UTF-8.
  const escaped = location.replaceAll(/[\x80-\xff]/g, (byte) => `%${byte.charCodeAt(0).toString(16).toUpperCase()}`);
  const next = URL.canParse(escaped, url) ? new URL(escaped, url).href : escaped;
  // Nobody is asked to approve an address that cannot be fetched.
  parseFetchTarget(next, true);
  return next;
}

function parseFetchTarget(url: string, isRedirect: boolean): Target {
  try {
    return parseTarget(url);
  } catch (error) {
    if (isRedirect) throw new ToolError('refused', `its redirect cannot be followed: ${errorMessage(error)}`);
    throw new ToolError('invalid_input', errorMessage(error));
  }
}

async function readPageText(response: EgressResponse, url: string, { share }: ToolInvocation): Promise<string> {
  await share?.pause();
  const type = firstHeader(response, 'content-type');
  const text = decodeText(response.body, type);
  if (text === undefined) {
    const reason = `the content is binary (${type.slice(0, 100) || 'no type'}), or names no charset and is not UTF-8`;
    throw new ToolError('refused', `${reason}; only text can be read`);
  }
  if (!(type ? /html/i.test(type) : /^\s*<(?:!doctype html|html)/i.test(text))) return text;
  const converted = share
    ? await share.runInThread({ html: text, url })
    : (await import('./content/html-to-text.js')).htmlToText(text, url);
  if (converted === undefined) throw new ToolError('refused', 'the page is too intricate to be turned into text');
  return converted;
}

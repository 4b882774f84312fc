import { Json, type ResultFrame, type ResultImage } from '#contracts';
import type { Progress } from '../../progress.js';
import { Redirect, type ToolOutput } from '../tool.js';
import { ToolError } from '../tool-error.js';

/** In base64. A larger one would have the provider refuse the whole request. */
const MAX_PICTURE_BYTES = 5 * 1024 * 1024;
/** Each is kept until the run ends, and read again when it is resumed. */
const MAX_RUN_PICTURE_BYTES = 128 * 1024 * 1024;
/** As many as a browser follows by itself. */
const MAX_REDIRECTS = 20;
const SIGNATURES = { 'image/png': '89504e470d0a1a0a', 'image/jpeg': 'ffd8ff' };

export function outputOf({ output, image, error }: ResultFrame, progress: Readonly<Progress>): ToolOutput {
  if (error) throw new ToolError(error.kind, error.message);
  if (!image) return output ?? '';
  const fault = faultOf(image, progress);
  if (fault) throw new ToolError('refused', `the call ran, but its screenshot cannot be used: ${fault}`);
  const screenshot = `${image.mediaType}, ${Math.ceil(Buffer.byteLength(image.data, 'base64') / 1024)} KiB`;
  const fields = output?.kind === 'object' ? output : Json.of({ output });
  return { output: fields.with('screenshot', Json.of(screenshot)), picture: { ...image } };
}

/** A device's browser stops at a redirect, and says where it leads. */
export function redirectOf(
  tool: string,
  input: Json,
  { output }: ResultFrame,
  redirects: number,
): Redirect | undefined {
  const url = tool === 'browser_navigate' ? output?.get('redirect') : undefined;
  if (url?.kind !== 'string') return undefined;
  if (redirects === MAX_REDIRECTS) throw new ToolError('refused', `it redirects more than ${MAX_REDIRECTS} times`);
  // The first call has opened the tab.
  return new Redirect(input.with('url', url).without('newTab'));
}

function faultOf({ mediaType, data }: ResultImage, { pictureBytes = 0 }: Readonly<Progress>): string | undefined {
  if (data.length > MAX_PICTURE_BYTES) return `in base64 it is larger than ${MAX_PICTURE_BYTES} bytes`;
  if (pictureBytes + data.length > MAX_RUN_PICTURE_BYTES)
    return `the screenshots of one run may have ${MAX_RUN_PICTURE_BYTES} bytes in all`;
  const bytes = Buffer.from(data, 'base64');
  if (bytes.toString('base64') !== data) return 'it is not base64';
  return bytes.toString('hex', 0, 8).startsWith(SIGNATURES[mediaType]) ? undefined : `it is not ${mediaType}`;
}

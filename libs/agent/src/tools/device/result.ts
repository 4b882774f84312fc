import { Json, type ResultFrame } from '#contracts';
import type { Progress } from '../../progress.js';
import { pictureFault } from '../picture.js';
import { Redirect, type ToolOutput } from '../tool.js';
import { ToolError } from '../tool-error.js';

/** As many as a browser follows by itself. */
const MAX_REDIRECTS = 20;

export function readDeviceOutput({ output, image, error }: ResultFrame, progress: Readonly<Progress>): ToolOutput {
  if (error) throw new ToolError(error.kind, error.message);
  if (!image) return output ?? '';
  const fault = pictureFault(image, progress);
  if (fault) throw new ToolError('refused', `the call ran, but its screenshot cannot be used: ${fault}`);
  const screenshot = `${image.mediaType}, ${Math.ceil(Buffer.byteLength(image.data, 'base64') / 1024)} KiB`;
  const fields = output?.kind === 'object' ? output : Json.of({ output });
  return { output: fields.with('screenshot', Json.of(screenshot)), picture: { ...image } };
}

/** A device's browser stops at a redirect, and says where it leads. */
export function readRedirect(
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

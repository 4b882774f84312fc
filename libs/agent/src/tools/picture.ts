import { detectImageType } from '#contracts';
import type { RunProgress } from '../progress.js';
import type { ToolImage } from './tool.js';

/** In base64. A larger one would have the provider refuse the whole request. */
const MAX_PICTURE_BYTES = 5 * 1024 * 1024;
/** Each is kept until the run ends, and read again when it is resumed. */
const MAX_RUN_PICTURE_BYTES = 128 * 1024 * 1024;

/** Why a model cannot be shown this picture, if it cannot. */
export function pictureFault(
  { mediaType, data }: ToolImage,
  { pictureBytes = 0 }: Readonly<RunProgress>,
): string | undefined {
  if (data.length > MAX_PICTURE_BYTES) return `in base64 it is larger than ${MAX_PICTURE_BYTES} bytes`;
  if (pictureBytes + data.length > MAX_RUN_PICTURE_BYTES)
    return `the screenshots of one run may have ${MAX_RUN_PICTURE_BYTES} bytes in all`;
  const bytes = Buffer.from(data, 'base64');
  if (bytes.toString('base64') !== data) return 'it is not base64';
  const detected = detectImageType(bytes);
  return detected && detected === mediaType ? undefined : `it is not ${mediaType}`;
}

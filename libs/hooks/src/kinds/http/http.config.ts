import { HTTP_URL, OneOf, Text } from '#contracts';
import { MAX_URL_LENGTH } from '#egress';
import { HeaderMap } from '../../headers.js';
import { SCRIPT_LIMITS } from '../../sandbox/protocol.js';
import { SECRET_OR_HIDDEN } from '../../signing.js';

export class HttpConfig {
  @Text({
    description: 'Where each event is posted. A user:password@ in it is sent as Basic auth.',
    max: MAX_URL_LENGTH,
    trim: true,
    statedPattern: HTTP_URL,
  })
  url!: string;

  @HeaderMap('Headers to send with each request. Their values are never shown again.')
  headers?: Record<string, string>;

  @Text({
    description: 'The signing secret: whsec_ and the base64 of 24 to 64 bytes. One is made if you give none.',
    optional: true,
    max: 200,
    secret: true,
    statedPattern: SECRET_OR_HIDDEN,
  })
  secret?: string;

  @OneOf({
    description: 'What is posted: the whole event (the default), or its data alone.',
    optional: true,
    values: ['event', 'data'],
  })
  body?: 'event' | 'data';

  @Text({
    description: 'A JavaScript module whose default export takes the event and returns the body, or null to skip it.',
    optional: true,
    min: 1,
    max: SCRIPT_LIMITS.sourceLength,
  })
  transform?: string;
}

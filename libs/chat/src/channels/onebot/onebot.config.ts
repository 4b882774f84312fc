import { Flag, HTTP_URL, missing, Text } from '#contracts';
import { MAX_URL_LENGTH } from '#egress';

export class OneBotConfig {
  static readonly conditions = { not: { anyOf: [missing('accessToken', 'apiUrl'), missing('accessToken', 'secret')] } };

  @Text({
    description: 'The HTTP server of the OneBot program. Leave it out if the program connects by reverse WebSocket.',
    optional: true,
    max: MAX_URL_LENGTH,
    trim: true,
    example: 'http://napcat:3000',
    statedPattern: HTTP_URL,
  })
  apiUrl?: string;

  @Text({
    description: 'The access token that is set in the OneBot program. A reverse WebSocket needs one.',
    optional: true,
    max: 256,
    trim: true,
    secret: true,
    pattern: /^[ -~]+$/,
    patternHint: 'one or more ASCII letters, digits or punctuation marks',
  })
  accessToken?: string;

  @Text({
    description: 'What the OneBot program signs its HTTP reports with. Without it, accessToken is taken.',
    optional: true,
    min: 1,
    max: 256,
    trim: true,
    secret: true,
  })
  secret?: string;

  @Flag({ description: 'Downloads images, for an agent whose model can see them.', default: false })
  readImages?: boolean;
}

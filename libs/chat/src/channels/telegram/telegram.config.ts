import { Flag, HTTP_URL, Text } from '#contracts';

export const TELEGRAM_URL = 'https://api.telegram.org';
/** Leaves room for the token and the method. */
const MAX_BASE_LENGTH = 2000;

export class TelegramConfig {
  @Text({
    description: 'The token that @BotFather gave the bot.',
    max: 200,
    trim: true,
    secret: true,
    statedPattern: /\d+:[\w-]+|\[hidden\]/,
  })
  token!: string;

  @Text({
    description: 'The https address at which Telegram reaches this server. Leave it out to poll for messages instead.',
    optional: true,
    max: MAX_BASE_LENGTH,
    trim: true,
    example: 'https://hookline.example.com',
    statedPattern: HTTP_URL,
  })
  publicUrl?: string;

  @Text({
    description: 'What Telegram sends with each webhook to prove itself. One is made if you give none.',
    optional: true,
    max: 256,
    trim: true,
    secret: true,
    statedPattern: /[\w-]+|\[hidden\]/,
  })
  secretToken?: string;

  @Text({
    description: 'The Bot API server, if you run your own or a proxy.',
    default: TELEGRAM_URL,
    max: MAX_BASE_LENGTH,
    trim: true,
    statedPattern: HTTP_URL,
  })
  baseUrl?: string;

  @Flag({ description: 'Downloads photos, for an agent whose model can see them.', default: false })
  readImages?: boolean;
}

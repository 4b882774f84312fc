import { createHmac } from 'node:crypto';
import { asString, rejectField } from '#contracts';
import { checkBaseUrl, matchesSecret } from '../http.js';
import { withImages } from '../images.js';
import { asNumericId, definePlatform, PlatformError } from '../platform.js';
import { callAction } from './actions.js';
import { OneBotConfig } from './onebot.config.js';
import { readEvent, withQuotes } from './read.js';
import { send } from './send.js';

export const onebot = definePlatform<OneBotConfig>({
  name: 'onebot',
  description: 'QQ, through a OneBot 11 program such as NapCat, LLOneBot or Lagrange.',
  config: OneBotConfig,
  secrets: ['accessToken', 'secret'],
  maxTextLength: 2000,
  rateLimit: 2,

  prepareConfig(config, egress) {
    const { apiUrl, accessToken, secret } = config;
    if (apiUrl !== undefined) checkBaseUrl('config.apiUrl', apiUrl, egress);
    if (!accessToken && !(apiUrl && secret)) {
      const path = apiUrl ? 'config.secret' : 'config.accessToken';
      rejectField(path, 'is required, or anyone could post as any user; set it in the OneBot program too');
    }
    return config;
  },

  server: ({ apiUrl }) => apiUrl,
  transport: ({ apiUrl }) => (apiUrl ? 'webhook' : 'socket'),
  isVerified: ({ apiUrl, accessToken, secret }) => Boolean(accessToken || (apiUrl && secret)),

  verify({ headers, query, body }, { apiUrl, accessToken, secret = accessToken }) {
    if (!apiUrl) {
      const token = /^(?:bearer|token) +(.+)$/i.exec(asString(headers.authorization))?.[1];
      return matchesSecret(token ?? query.get('access_token'), accessToken);
    }
    const signature = secret && `sha1=${createHmac('sha1', secret).update(body).digest('hex')}`;
    return matchesSecret(asString(headers['x-signature']).toLowerCase(), signature);
  },

  read: readEvent,

  async enrich(inbound, channel) {
    // The sender controls an image's URL.
    const forImages = { ...channel, egress: channel.untrustedEgress };
    return withImages(await withQuotes(inbound, channel), forImages, (url) => Promise.resolve(url));
  },

  async connect(channel) {
    const id = asNumericId((await callAction('get_login_info', {}, channel)).data.user_id);
    if (!id) throw new PlatformError('the OneBot program names no account; is it logged in to QQ?');
    return { id };
  },

  send,
});

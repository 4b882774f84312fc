import { HOOK_MODES } from '#contracts';
import { defineKind } from '../../kind.js';
import { checkScript } from '../../sandbox/scripts.js';
import { checkConfig } from './check-config.js';
import { decide } from './decide.js';
import { deliver } from './deliver.js';
import { hideConfig, restoreConfig } from './hide-config.js';
import { HttpConfig } from './http.config.js';
import { outlineRequest } from './outline.js';

export { HttpConfig };

export const httpKind = defineKind<HttpConfig>({
  name: 'http',
  description: 'Posts the event to a URL, signed by Standard Webhooks.',
  config: HttpConfig,
  modes: HOOK_MODES,
  defaultMode: 'async',
  signs: true,
  async check({ config, services }) {
    checkConfig(config, services.egress);
    if (config.transform !== undefined) await checkScript(config.transform, 'config.transform', services);
    return [];
  },
  hide: hideConfig,
  restore: restoreConfig,
  decide,
  outlineRequest,
  deliver,
});

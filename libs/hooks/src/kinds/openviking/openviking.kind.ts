import { HOOK_MODES } from '#contracts';
import { defineKind } from '../../kind.js';
import { connectionOf } from '../connection.js';
import { MAX_MESSAGES } from './client.js';
import { decide } from './decide.js';
import { deliver } from './deliver.js';
import { OpenVikingConfig } from './openviking.config.js';
import { warningsFor } from './warnings.js';

export const openVikingKind = defineKind<OpenVikingConfig>({
  name: 'openviking',
  description: "Syncs conversations to OpenViking. In blocking mode, recalls the speaker's memories as context.",
  config: OpenVikingConfig,
  modes: HOOK_MODES,
  defaultMode: 'async',
  defaults: (mode) =>
    mode === 'blocking' ? { onFailure: 'allow' } : { ordered: true, timeoutMs: 60_000, concurrency: 16 },
  maxBatch: MAX_MESSAGES,
  async check(draft) {
    await connectionOf(draft.config, draft.services, ['openviking']);
    return warningsFor(draft);
  },
  decide,
  deliver,
});

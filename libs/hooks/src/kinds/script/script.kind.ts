import { HOOK_MODES, Json } from '#contracts';
import { type Call, defineKind } from '../../kind.js';
import { delivered, HookFailure, retry } from '../../outcome.js';
import { callScript, checkScript, responseOf } from '../../sandbox/scripts.js';
import { ScriptConfig } from './script.config.js';

export const scriptKind = defineKind<ScriptConfig>({
  name: 'script',
  description: 'Runs your own JavaScript function in a sandbox.',
  config: ScriptConfig,
  modes: HOOK_MODES,
  local: true,
  async check({ config, services }) {
    await checkScript(config.source, 'config.source', services);
    return [];
  },
  async decide(call) {
    const { value, logs } = await run(call, true);
    return { answer: value.kind === 'null' ? Json.EMPTY_OBJECT : value, logs };
  },
  async deliver(call) {
    try {
      const { value, logs } = await run(call, false);
      return delivered({ logs, response: responseOf({ logs, result: value }, call.services) });
    } catch (error) {
      if (!(error instanceof HookFailure)) throw error;
      const { logs = [] } = error.evidence;
      return retry(error.message, { logs, response: responseOf({ logs }, call.services) });
    }
  },
});

function run(call: Call<ScriptConfig>, answers: boolean): ReturnType<typeof callScript> {
  const { answerBytes } = call.services.limits;
  return callScript({ name: 'the script', source: call.config.source, maxOutputBytes: answerBytes, answers }, call);
}

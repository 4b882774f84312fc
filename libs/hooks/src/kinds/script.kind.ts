import { HOOK_MODES, Json, Text } from '#contracts';
import { type HookCall, defineKind } from '../kind.js';
import { delivered, HookFailure, retry } from '../outcome.js';
import { SCRIPT_LIMITS } from '../sandbox/protocol.js';
import { callScript, checkScript, scriptResponse } from '../sandbox/scripts.js';

export class ScriptConfig {
  @Text({
    description: 'A JavaScript module whose default export takes the event and returns an answer.',
    min: 1,
    max: SCRIPT_LIMITS.sourceLength,
    example: "export default ({ data }) => ({ block: (data.tool?.name ?? data.toolName) === 'shell' });",
  })
  source!: string;
}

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
    const { value, logs } = await runHookScript(call, true);
    return { answer: value.kind === 'null' ? Json.EMPTY_OBJECT : value, logs };
  },
  async deliver(call) {
    try {
      const { value, logs } = await runHookScript(call, false);
      return delivered({ logs, response: scriptResponse({ logs, result: value }, call.services) });
    } catch (error) {
      if (!(error instanceof HookFailure)) throw error;
      const { logs = [] } = error.diagnostics;
      return retry(error.message, { logs, response: scriptResponse({ logs }, call.services) });
    }
  },
});

function runHookScript(call: HookCall<ScriptConfig>, answers: boolean): ReturnType<typeof callScript> {
  const { answerBytes } = call.services.limits;
  return callScript({ name: 'the script', source: call.config.source, maxOutputBytes: answerBytes, answers }, call);
}

import { Integer, Text } from '#contracts';
import { callScriptWithInput, checkScript, HookFailure, SCRIPT_LIMITS } from '#hooks';
import {
  CommandFailure,
  type CommandKind,
  maxAnswerBytes,
  parseCommandAnswer,
  serializeInvocation,
} from './command-kind.js';

const DEFAULT_TIMEOUT_MS = 5000;

export class ScriptCommandConfig {
  @Text({
    description: 'A JavaScript module whose default export takes the call and returns the reply.',
    min: 1,
    max: SCRIPT_LIMITS.sourceLength,
    example: 'export default ({ args }) => `${args.length} words`;',
  })
  source!: string;

  @Integer({ description: 'How long it may run.', min: 1, max: 30_000, default: DEFAULT_TIMEOUT_MS })
  timeoutMs?: number;
}

export const scriptCommand: CommandKind<ScriptCommandConfig> = {
  name: 'script',
  config: ScriptCommandConfig,
  check: ({ source }, services) => checkScript(source, 'config.source', services),
  async run(invocation) {
    const { config, services, signal } = invocation;
    const script = { name: 'the script', source: config.source, maxOutputBytes: maxAnswerBytes(invocation) };
    const timeoutMs = config.timeoutMs ?? DEFAULT_TIMEOUT_MS;
    try {
      return parseCommandAnswer(
        (await callScriptWithInput(script, serializeInvocation(invocation), { timeoutMs, signal, services })).value,
      );
    } catch (error) {
      throw error instanceof HookFailure ? new CommandFailure(error.message) : error;
    }
  },
};

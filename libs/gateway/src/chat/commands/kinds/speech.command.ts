import { fillPlaceholders, UsageError } from '#chat';
import { Decimal, Integer, Json, OneOf, Text } from '#contracts';
import { requireConnection } from '#hooks';
import { ModelClient, ModelError, SPEECH_TYPES, type SpeechFormat } from '#llm';
import { NAME_FIELD } from '../../../tenancy/index.js';
import { checkTemplate, CommandFailure, type CommandKind, replyWith } from './command-kind.js';

const DEFAULTS = { input: '{{text}}', format: 'mp3', timeoutMs: 60_000 } as const;
const MAX_INPUT_LENGTH = 4096;
/** Room for the rest of the reply's event, besides the audio: its text, twice, and what hooks add. */
const SPARE_BYTES = 64 * 1024;

export class SpeechCommandConfig {
  @Text({ description: 'The name of a connection of the kind `openai`.', ...NAME_FIELD })
  connection!: string;

  @Text({ description: 'A speech model of that service.', ...NAME_FIELD })
  model!: string;

  @Text({ description: 'One of its voices.', ...NAME_FIELD })
  voice!: string;

  @Text({
    description: 'What is spoken, with placeholders.',
    min: 1,
    max: MAX_INPUT_LENGTH,
    default: DEFAULTS.input,
  })
  input?: string;

  @OneOf({ description: 'Of the audio.', values: Object.keys(SPEECH_TYPES), default: DEFAULTS.format })
  format?: SpeechFormat;

  @Decimal({ description: "1 is the voice's own pace.", min: 0.25, max: 4, optional: true })
  speed?: number;

  @Integer({
    description: 'How long to wait for the audio.',
    min: 1,
    max: 120_000,
    default: DEFAULTS.timeoutMs,
  })
  timeoutMs?: number;
}

export const speechCommand: CommandKind<SpeechCommandConfig> = {
  name: 'speech',
  config: SpeechCommandConfig,
  async check(config, services) {
    checkTemplate(config.input ?? DEFAULTS.input, 'config.input');
    await requireConnection(config, services, ['openai']);
  },
  async run(invocation) {
    const { config, services, metadata, signal } = invocation;
    const { model, voice, speed, input, format, timeoutMs } = { ...DEFAULTS, ...config };
    const text = fillPlaceholders(input, invocation);
    if (text.length > MAX_INPUT_LENGTH) throw new UsageError(`That is more than ${MAX_INPUT_LENGTH} characters.`);
    const connection = await services.connection(config.connection);
    if (!connection) throw new CommandFailure(`the connection ${JSON.stringify(config.connection)} is gone`);
    const { eventBytes } = services.limits;
    const room = eventBytes - Math.min(SPARE_BYTES, eventBytes / 2) - Buffer.byteLength(metadata.text);
    const request = { model, voice, speed, format, text, maxBytes: Math.floor((room * 3) / 4) };
    const audio = await ModelClient.of(connection, services.egress.fetch)
      .speak(request, { timeoutMs, signal })
      .catch((error: unknown) => {
        throw error instanceof ModelError ? new CommandFailure(error.message) : error;
      });
    if (!audio) throw new UsageError('That is too long to send as speech; try fewer words.');
    return replyWith(text, Json.of({ audio: audio.toString('base64'), audioType: SPEECH_TYPES[format] }));
  },
};

import { type PermissionLevel, PERMISSION_LEVELS, parseCommand, meetsLevel, appendLiteralArgument } from '#chat';
import { type HookEvent, invalidField, Json, Text } from '#contracts';
import { defineKind } from '../../kind.js';
import { eventWarnings, isIncomingChat, isBotMessage, unquotedText } from './incoming.js';

export class EchoConfig {
  @Text({
    description: "The command to run, with any options. The message's text becomes its last argument.",
    min: 1,
    max: 500,
    example: '/say',
  })
  command!: string;
}

export const echoKind = defineKind<EchoConfig>({
  name: 'echo',
  description: "Runs a set command on each of an admin's plain messages.",
  config: EchoConfig,
  modes: ['blocking'],
  defaultMode: 'blocking',
  local: true,
  // Without its command, the message is still a message.
  defaults: () => ({ onFailure: 'allow' }),
  check({ config, events }) {
    if (!commandLine(config)) {
      throw invalidField('config.command', 'config.command must start with the name of a command, such as "/say"');
    }
    return eventWarnings('echo', events);
  },
  // Not a `policy`, because it needs the verdict so far, which a policy is not given.
  decide({ config, envelope: { event } }) {
    const text = unquotedText(event);
    const line = isFromAdmin(event) && isPlainMessage(event, text) ? commandLine(config) : undefined;
    return { answer: line ? Json.of({ metadata: { command: appendLiteralArgument(line, text) } }) : Json.EMPTY_OBJECT };
  },
});

/** The prefix may be left out. */
function commandLine({ command }: EchoConfig): string | undefined {
  return [command.trim(), `/${command.trim()}`].find((line) => parseCommand(line));
}

function isFromAdmin(event: HookEvent): boolean {
  const { metadata } = event;
  if (!isIncomingChat(event) || isBotMessage(metadata)) return false;
  const level = metadata.get('senderLevel')?.value as PermissionLevel;
  return PERMISSION_LEVELS.includes(level) && meetsLevel(level, 'admin');
}

/** False for any command, even one for another bot. */
function isPlainMessage({ verdict, metadata }: HookEvent, text: string): boolean {
  if (verdict === 'mute' || metadata.get('postProcessOnly')?.value === true) return false;
  return text.trim() !== '' && !metadata.get('command')?.value && !parseCommand(text);
}

export interface NamedChannel {
  id: string;
  name: string;
}

/** A channel's sessions are keyed `<channel id>:<user or group>:<id>`, which reads better with the channel's name. */
export function sessionName(sessionKey: string, channels: readonly NamedChannel[]): string {
  const channel = channels.find(({ id }) => sessionKey.startsWith(`${id}:`));
  return channel ? `${channel.name} · ${sessionKey.slice(channel.id.length + 1).replace(':', ' ')}` : sessionKey;
}

/** The key of the session that is shown under this name. Any other text is taken for a key. */
export function sessionKeyOf(shown: string, channels: readonly NamedChannel[]): string {
  const channel = channels.find(({ name }) => shown.startsWith(`${name} · `));
  return channel ? `${channel.id}:${shown.slice(`${channel.name} · `.length).replace(' ', ':')}` : shown;
}

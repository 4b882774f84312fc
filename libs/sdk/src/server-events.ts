export interface ServerEvent {
  id: string;
  data: string;
}

/** Reads Hookline's server-sent events, which have one line of data. One that the stream cuts short is dropped. */
export async function* serverEvents(chunks: AsyncIterable<Uint8Array>): AsyncGenerator<ServerEvent> {
  const decoder = new TextDecoder();
  let rest = '';
  let fields = new Map<string, string>();
  for await (const chunk of chunks) {
    const lines = decoder.decode(chunk, { stream: true }).split('\n');
    lines[0] = rest + lines[0];
    rest = lines.pop() ?? '';
    for (const line of lines) {
      const [, name = '', value = ''] = /^([^:\r]*):? ?([^\r]*)/.exec(line) ?? [];
      if (line.trim() !== '') {
        fields.set(name, value);
        continue;
      }
      const [id, data] = [fields.get('id'), fields.get('data')];
      if (id !== undefined && data !== undefined) yield { id, data };
      fields = new Map();
    }
  }
}

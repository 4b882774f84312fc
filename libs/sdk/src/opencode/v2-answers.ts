// OpenCode 2 has no hook for the model's text, so it is judged in the provider's stream, before OpenCode reads it.

const EVENT_END = /\n\r?\n|\r\r/g;

/** Returns the text to show in place of the model's. */
type TextJudge = (text: string) => Promise<string>;

interface TextPiece {
  type?: string;
  text?: string;
  thought?: boolean;
}

/** Where each provider's events have the model's text. */
interface StreamEvent extends TextPiece {
  // Anthropic; and in OpenAI's Responses, `delta` is the text itself.
  delta?: TextPiece | string;
  content_block?: TextPiece;
  // Chat completions.
  choices?: { delta?: { content?: unknown } }[];
  // Gemini.
  candidates?: { content?: { parts?: TextPiece[] } }[];
  // Responses.
  part?: TextPiece;
  item?: { content?: TextPiece[] };
  response?: StreamEvent & { output?: { content?: TextPiece[] }[] };
}

interface TextSlot {
  text: string;
  replace(text: string): void;
}

function findTextSlots(holders: (object | undefined)[], key: string): TextSlot[] {
  return (holders as (Record<string, unknown> | undefined)[]).flatMap((holder) => {
    const text = holder?.[key];
    return holder && typeof text === 'string' && text
      ? [{ text, replace: (to: string) => void (holder[key] = to) }]
      : [];
  });
}

const arrayOrEmpty = <Item>(value: Item[] | undefined): Item[] => (Array.isArray(value) ? value : []);

/** Finds the text fragments in an event of a provider that never sends the whole text. */
function findTextDeltas(event: StreamEvent): TextSlot[] {
  const blocks = [event.delta as TextPiece | undefined, event.content_block];
  const parts = arrayOrEmpty((event.response ?? event).candidates).flatMap((candidate) =>
    arrayOrEmpty(candidate?.content?.parts),
  );
  const deltas = arrayOrEmpty(event.choices).map((choice) => choice?.delta);
  return [
    ...findTextSlots(
      blocks.filter((block) => block?.type === 'text' || block?.type === 'text_delta'),
      'text',
    ),
    ...findTextSlots(
      parts.filter((part) => !part?.thought),
      'text',
    ),
    ...findTextSlots(deltas, 'content'),
  ];
}

function parseEvent(data: string): StreamEvent | undefined {
  try {
    const event: unknown = JSON.parse(data);
    return typeof event === 'object' && event !== null ? event : undefined;
  } catch {
    return undefined;
  }
}

/**
 * OpenAI's Responses API repeats each text in full when it ends. So the deltas are emptied, only the full text is
 * judged, and no event has to be held back.
 */
export class ResponsesGuard {
  private readonly shown = new Map<string, string>();

  constructor(private readonly judge: TextJudge) {}

  async guardFrame(data: string): Promise<string> {
    const event = parseEvent(data);
    if (!event?.type?.startsWith('response.')) return data;
    if (event.type === 'response.output_text.delta') return JSON.stringify({ ...event, delta: '' });
    const items = [event.item, ...arrayOrEmpty(event.response?.output)];
    const parts = [event.part, ...items.flatMap((item) => arrayOrEmpty(item?.content))];
    const texts = parts.filter((part) => part?.type === 'output_text');
    const slots = findTextSlots(event.type === 'response.output_text.done' ? [event] : texts, 'text');
    for (const slot of slots) {
      if (!this.shown.has(slot.text)) this.shown.set(slot.text, await this.judge(slot.text));
      slot.replace(this.shown.get(slot.text)!);
    }
    const isChanged = slots.some(({ text }) => this.shown.get(text) !== text);
    if (/^response\.(completed|incomplete|failed)$/.test(event.type)) this.shown.clear();
    return isChanged ? JSON.stringify(event) : data;
  }
}

/** One server-sent event, with the blank line after it. It keeps its bytes, so that it can be passed on unchanged. */
class RawServerEvent {
  readonly data: string;

  constructor(readonly raw: string) {
    this.data = Array.from(raw.matchAll(/(?<=^|[\r\n])data: ?([^\r\n]*)/g), ([, line]) => line).join('\n');
  }

  withData(data: string): string {
    if (data === this.data) return this.raw;
    const others = this.raw.split(/[\r\n]+/).filter((line) => line && !line.startsWith('data:'));
    return `${[...others, `data: ${data}`].join('\n')}\n\n`;
  }
}

/**
 * Wraps a streamed response. From the first text fragment on, events are held back until the stream ends. The whole
 * text is then judged, and the events are released with any change that the hooks made.
 */
export function guardResponse(response: Response, judge: TextJudge): Response {
  if (!response.ok || !response.body) return response;
  // Some providers stream with no content type.
  if (!(response.headers.get('content-type') ?? 'text/event-stream').includes('text/event-stream')) return response;
  const responses = new ResponsesGuard(judge);
  const held: { event: RawServerEvent; parsed?: StreamEvent; pieces: TextSlot[] }[] = [];
  let [unread, lastCharacters] = ['', ''];

  async function read(raw: string): Promise<string> {
    const event = new RawServerEvent(raw);
    const parsed = parseEvent(event.data);
    const pieces = parsed ? findTextDeltas(parsed) : [];
    if (held.length === 0 && pieces.length === 0) return event.withData(await responses.guardFrame(event.data));
    held.push({ event, parsed, pieces });
    // A comment, so that the provider does not seem to have gone silent.
    return ':\n\n';
  }

  async function release(): Promise<string> {
    const pieces = held.flatMap((entry) => entry.pieces);
    const text = pieces.map((piece) => piece.text).join('');
    const shown = text && (await judge(text));
    if (shown === text) return held.map(({ event }) => event.raw).join('');
    pieces.forEach((piece, index) => piece.replace(index === 0 ? shown : ''));
    return held
      .map(({ event, parsed, pieces }) => (pieces[0] ? event.withData(JSON.stringify(parsed)) : event.raw))
      .join('');
  }

  const [decoder, encoder] = [new TextDecoder(), new TextEncoder()];
  const guard = new TransformStream<Uint8Array, Uint8Array>({
    async transform(bytes, output): Promise<void> {
      const chunk = decoder.decode(bytes, { stream: true });
      const hasEnd = (lastCharacters + chunk).search(EVENT_END) >= 0;
      lastCharacters = (lastCharacters + chunk).slice(-2);
      unread += chunk;
      // An event with an image comes in thousands of chunks, and is not searched again for each.
      if (!hasEnd) return;
      const text = unread;
      let from = 0;
      for (const { 0: end, index } of text.matchAll(EVENT_END)) {
        output.enqueue(encoder.encode(await read(text.slice(from, index + end.length))));
        from = index + end.length;
      }
      unread = text.slice(from);
    },
    async flush(output): Promise<void> {
      output.enqueue(encoder.encode((unread && (await read(unread))) + (await release())));
    },
  });
  const headers = new Headers(response.headers);
  headers.delete('content-length');
  return new Response(response.body.pipeThrough(guard), { status: response.status, headers });
}

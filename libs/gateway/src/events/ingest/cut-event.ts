import { cutText, cutToFit, type HookEvent, Json } from '#contracts';

/** What tells an event's kind, and is kept when the rest of its data has too many values to store. */
const NAMING_FIELDS = ['role', 'toolName', 'tool', 'toolCallId', 'isError'];
const OUTLINE_LENGTH = 1024;

/** An event that was judged whole, made small enough to store and deliver. Call it after redaction. */
export function cutEvent(event: HookEvent, maxBytes: number): HookEvent {
  const metadata = cutToFit(event.metadata, maxBytes / 4) ?? Json.EMPTY_OBJECT;
  const room = maxBytes - Buffer.byteLength(metadata.text);
  const data = cutToFit(event.data, room) ?? outline(event.data);
  const reply = event.reply && (cutToFit(event.reply, room) ?? null);
  const isWhole = data === event.data && metadata === event.metadata && reply === event.reply;
  return isWhole ? event : { ...event, data, metadata, reply };
}

function outline(data: Json): Json {
  const names = NAMING_FIELDS.map((field) => [
    field,
    data.get(field) && cutToFit(data.get(field) as Json, OUTLINE_LENGTH),
  ]);
  return Json.of({ ...Object.fromEntries(names), cut: cutText(data.text, OUTLINE_LENGTH) });
}

import { asObject, asString, type JsonObject } from '#contracts';

export interface Segment {
  type: string;
  data: JsonObject;
}

const CQ_CODE = /\[CQ:([^,[\]]+)(,[^[\]]*)?\]/g;
const IN_TEXT = /&(?:amp|#91|#93);/g;
const IN_PARAMETER = /&(?:amp|#91|#93|#44);/g;
const ESCAPES: Record<string, string> = { '&amp;': '&', '&#91;': '[', '&#93;': ']', '&#44;': ',' };

/** A message is a string with CQ codes, a list of segments or one segment. */
export function segmentsOf(message: unknown): Segment[] {
  if (typeof message === 'string') return parseCq(message);
  const segments = [message].flat().map(asObject);
  return segments.map(({ type, data }) => ({ type: asString(type), data: asObject(data) }));
}

function parseCq(message: string): Segment[] {
  const segments: Segment[] = [];
  let position = 0;
  const addText = (end: number): void => {
    if (end > position)
      segments.push({ type: 'text', data: { text: unescape(message.slice(position, end), IN_TEXT) } });
  };
  for (const { 0: code, 1: type, 2: parameters = '', index } of message.matchAll(CQ_CODE)) {
    addText(index);
    const entries = parameters.split(',').slice(1).map(parseParameter);
    segments.push({ type: type!, data: Object.fromEntries(entries) });
    position = index + code.length;
  }
  addText(message.length);
  return segments;
}

function parseParameter(parameter: string): [string, string] {
  const [name = '', ...value] = parameter.split('=');
  return [name, unescape(value.join('='), IN_PARAMETER)];
}

// In one pass, so that `&amp;#91;` becomes `&#91;` and not `[`.
function unescape(text: string, escapes: RegExp): string {
  return text.replaceAll(escapes, (escape) => ESCAPES[escape]!);
}

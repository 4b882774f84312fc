// OpenAI streams a tool call as a first chunk with its index, id and name, then chunks of its arguments under that
// index. Compatible servers may omit, repeat, reuse or delay any of the three. But a call's arguments are always one
// JSON object, so when those labels are ambiguous, the end of that object marks the end of the call.

import { asObject, asString, type JsonObject } from '#contracts';
import { argumentText } from '../draft-answer.js';
import { parseToolArguments, type ToolCall } from '../messages.js';
import { ModelError } from '../model-error.js';
import type { OfferedTool } from '../request.js';
import { ProviderFields } from './provider-fields.js';

const MAX_CALLS = 1024;

interface CallChunk {
  index?: number;
  id: string;
  name: string;
  text: string;
}

interface OpenCall extends Omit<CallChunk, 'text'> {
  given: ArgumentsBuffer;
  own: ProviderFields;
}

/** Puts the tool calls of one answer together. */
export class ToolCallAssembler {
  private readonly calls: OpenCall[] = [];

  constructor(private readonly tools: readonly OfferedTool[]) {}

  take(entry: JsonObject, isWhole: boolean): void {
    const named = asObject(entry.function ?? entry);
    const chunk: CallChunk = {
      index: typeof entry.index === 'number' ? entry.index : undefined,
      id: typeof entry.id === 'number' ? String(entry.id) : asString(entry.id).trim(),
      name: asString(named.name).trim(),
      text: argumentText(named.arguments),
    };
    const open = isWhole ? undefined : this.find(chunk);
    const call = open && this.continues(open, chunk) ? open : this.start(chunk, open);
    call.own.take(entry);
    call.id ||= chunk.id;
    call.name = this.joinedName(call.name, chunk.name) ?? call.name;
    call.given.add(chunk.text);
  }

  end(): Omit<ToolCall, 'type'>[] {
    return this.calls
      .filter(({ name, given }) => name !== '' || !given.isBlank)
      .map(({ id, name, given, own }) => ({
        id,
        name,
        arguments: given.whole(),
        ...(own.fields && { providerFields: own.fields }),
      }));
  }

  private find({ index, id, name, text }: CallChunk): OpenCall | undefined {
    const fits = (call: OpenCall): boolean => index === undefined || call.index === undefined || call.index === index;
    const found = (id && this.calls.findLast((call) => call.id === id && fits(call))) || this.calls.findLast(fits);
    if (found || name) return found;
    // Some servers count the pieces in `index`, and not the calls.
    const last = this.calls.at(-1);
    if (!last || last.given.isClosed || (id && id !== last.id)) return undefined;
    return last.given.isBlank || !opensObject(text) ? last : undefined;
  }

  private continues(call: OpenCall, { id, name, text }: CallChunk): boolean {
    const { given } = call;
    if (this.joinedName(call.name, name) === undefined) return false;
    const isOtherId = id !== '' && call.id !== '' && id !== call.id;
    // A few make up a new id for every piece.
    if (isOtherId) return !given.isClosed && text !== '' && (!name || (!given.isBlank && !opensObject(text)));
    if (!given.isClosed) return true;
    if (!opensObject(text)) return id === '' || call.id !== '' || name === '';
    // A second object is a second call, unless it repeats the first or fills in a `{}` that held its place.
    return (id !== '' || name === '') && (given.text === text || given.text === '{}');
  }

  /** A call with no name of its own may have had it in a piece that looked like a repeat. */
  private start({ index, id, name, text }: CallChunk, before: OpenCall | undefined): OpenCall {
    if (this.calls.length === MAX_CALLS)
      throw new ModelError('bad_response', `the model's answer has more than ${MAX_CALLS} tool calls`);
    const isTwin = before && opensObject(text) && (id === '' || id === before.id);
    const call = {
      index,
      id,
      name: name || (isTwin ? before.name : ''),
      given: new ArgumentsBuffer(),
      own: new ProviderFields(),
    };
    this.calls.push(call);
    return call;
  }

  /** A name may be late, repeated, or in pieces. Undefined if this is another call's. */
  private joinedName(known: string, chunk: string): string | undefined {
    if (known === '' || chunk === '' || chunk === known) return known || chunk;
    const isOffered = (name: string): boolean => this.tools.some((tool) => tool.name === name);
    if (isOffered(known) && isOffered(chunk)) return undefined;
    if (this.tools.some(({ name }) => name.startsWith(known + chunk))) return known + chunk;
    const isGrowing = chunk.startsWith(known) && this.tools.some(({ name }) => name.startsWith(chunk));
    return isGrowing ? chunk : undefined;
  }
}

function opensObject(text: string): boolean {
  return text.trimStart().startsWith('{');
}

/** Accumulates a call's arguments, tracking their nesting so that a new chunk needs no rescan. */
class ArgumentsBuffer {
  text = '';
  isBlank = true;
  isClosed = false;
  private latest = '';
  private depth = 0;
  private inString = false;
  private escaped = false;

  add(chunk: string): void {
    if (chunk === '') return;
    if (this.isClosed && opensObject(chunk)) this.text = '';
    this.text += chunk;
    this.latest = chunk;
    this.isBlank &&= chunk.trim() === '';
    for (const character of chunk) {
      if (this.escaped) this.escaped = false;
      else if (this.inString && character === '\\') this.escaped = true;
      else if (character === '"') this.inString = !this.inString;
      else if (!this.inString && (character === '{' || character === '}'))
        this.isClosed = (this.depth += character === '{' ? 1 : -1) === 0;
    }
  }

  /** Some servers send in each piece all that there is so far. */
  whole(): string {
    const { text, latest } = this;
    const isCumulative =
      text !== latest && !parseToolArguments({ arguments: text }) && text.startsWith(latest.slice(0, 2));
    return isCumulative && parseToolArguments({ arguments: latest }) ? latest : text;
  }
}

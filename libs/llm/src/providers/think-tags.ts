// A server with no parser for its model's thinking leaves it in the text, between tags. If the chat template wrote
// the opening tag, the answer holds only the closing one. But an answer may also be about such tags, or quote them from
// its input, and none of that may be taken for thinking.

import type { DraftAnswer } from '../draft-answer.js';
import { joinTextParts, type TextPart, type Thinking } from '../messages.js';

const NAMES = ['think', 'thinking', 'thought'];
const OPENING_TAGS = NAMES.map((name) => `<${name}>`);
const LEADING_TAG = new RegExp(`\\s*(${OPENING_TAGS.join('|')})\\s*`, 'y');
/** Only this tag is looked for after the start. */
const OPEN = '<think>';
const CLOSE = '</think>';
/** After this much blank space, no tag is waited for. */
const MAX_LEAD = 256;

/** Separates tagged thinking from text. The final split is made on the whole text, so chunking cannot affect it. */
export class ThinkTagParser {
  private whole = '';
  /** What has not been shown yet, since it may be the start of a tag. */
  private pending = '';
  /** `unopened`: probably thinking. `held`: only the whole text can tell. */
  private state: 'start' | 'thinking' | 'unopened' | 'text' | 'held' = 'start';
  private closingTag = CLOSE;
  private followsTag = false;
  private withheld = '';

  constructor(private readonly draft: DraftAnswer) {}

  write(text: string): void {
    this.whole += text;
    if (this.state === 'held') return;
    this.pending += text;
    while (this.pending !== '' && this.showNext());
  }

  /** `hasThinking`: the server gave the thinking in a field of its own. */
  end(hasThinking: boolean): (TextPart | Thinking)[] {
    const { whole, draft } = this;
    const parts: (TextPart | Thinking)[] = [];
    let rest = whole;
    const think = (field: string, from: number, to: number): void => {
      const text = rest.slice(from, to < 0 ? undefined : to);
      if (text.trim() !== '') parts.push({ type: 'thinking', text, field });
      rest = to < 0 ? '' : rest.slice(to + field.length + 1).trimStart();
    };
    const unopened = hasThinking && !whole.trimStart().startsWith(CLOSE) ? -1 : this.unopenedEnd();
    if (unopened >= 0) think(OPEN, 0, unopened);
    if (parts.length > 0) draft.quirks.opensThinking = true;
    let isQuoted: boolean | undefined;
    while (rest !== '') {
      LEADING_TAG.lastIndex = 0;
      const [head = '', tag] = LEADING_TAG.exec(rest) ?? [];
      if (tag) {
        think(tag, head.length, rest.indexOf(closingOf(tag), head.length));
        continue;
      }
      const at = rest.indexOf(OPEN);
      const isBlock =
        at >= 0 && rest.includes(CLOSE, at) && !isMention(rest, at, OPEN) && !(isQuoted ??= this.inputHas(OPEN));
      parts.push({ type: 'text', text: isBlock ? rest.slice(0, at) : rest });
      if (!isBlock) break;
      // The space after the block is what parts the text around it.
      const end = rest.indexOf(CLOSE, at);
      const after = rest.slice(end + CLOSE.length);
      think(OPEN, at + OPEN.length, end);
      rest = after;
    }
    return parts;
  }

  /** Where thinking with no opening tag ends, or -1. */
  private unopenedEnd(): number {
    const { whole, draft } = this;
    const at = whole.indexOf(CLOSE);
    if (at < 0 || whole.lastIndexOf(OPEN, at) >= 0) return -1;
    // A tag that the model only quotes must not turn the words after it into the model's verdict.
    if (this.inputHas(CLOSE)) return draft.quirks.opensThinking && whole[at + CLOSE.length] === '\n' ? at : -1;
    return isMention(whole, at, CLOSE) ? -1 : at;
  }

  private inputHas(tag: string): boolean {
    return this.draft.request.messages.some(
      (message) =>
        message.role === 'user' &&
        message.content.some((part) =>
          joinTextParts(part.type === 'tool_result' ? part : { content: [part] }).includes(tag),
        ),
    );
  }

  /** Streams as much as can be classified so far. True if there may be more. */
  private showNext(): boolean {
    if (this.followsTag) this.pending = this.pending.trimStart();
    if (this.pending === '') return false;
    this.followsTag = false;
    if (this.state === 'start') return this.begin();
    const tags = this.state === 'text' ? [OPEN, CLOSE] : [this.closingTag];
    const at = Math.min(...tags.map((tag) => this.pending.indexOf(tag)).filter((index) => index >= 0));
    const sure = this.pending.slice(0, at === Infinity ? startOfPartial(this.pending, tags) : at);
    this.pending = this.pending.slice(sure.length);
    if (this.state === 'unopened') this.withheld += sure;
    else this.draft.stream(this.state === 'text' ? 'text' : 'thinking', sure);
    if (at === Infinity) return false;
    if (this.state === 'text') {
      this.state = 'held';
      return false;
    }
    this.draft.stream('thinking', this.withheld);
    this.pending = this.pending.slice(this.closingTag.length);
    this.followsTag = true;
    this.state = 'text';
    return true;
  }

  private begin(): boolean {
    const head = this.pending.trimStart();
    const tag = OPENING_TAGS.find((each) => head.startsWith(each));
    if (tag) {
      this.pending = head.slice(tag.length);
      this.closingTag = closingOf(tag);
      this.followsTag = true;
      this.state = 'thinking';
    } else if (OPENING_TAGS.some((each) => each.startsWith(head)) && this.pending.length < MAX_LEAD) return false;
    else this.state = this.draft.quirks.opensThinking ? 'unopened' : 'text';
    return true;
  }
}

function closingOf(tag: string): string {
  return `</${tag.slice(1)}`;
}

/** Where the end of the text may be the start of one of the tags; else the text's length. */
function startOfPartial(text: string, tags: string[]): number {
  const at = text.lastIndexOf('<');
  return at >= 0 && tags.some((tag) => tag.startsWith(text.slice(at))) ? at : text.length;
}

/** Whether the tag is only mentioned: in code, in JSON, in quotes or in mid-sentence. */
function isMention(text: string, at: number, tag: string): boolean {
  const before = text.slice(0, at);
  if (before.split('`').length % 2 === 0 || /^\s*[{[]\s*["{]/.test(before)) return true;
  return /(?:["'“‘(「]|[\p{L}\p{N},:] )$/u.test(before.slice(-3)) && text[at + tag.length] !== '\n';
}

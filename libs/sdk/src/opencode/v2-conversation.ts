import { createHash } from 'node:crypto';
import {
  type AdapterAnswer,
  asText,
  type Fields,
  type GatewayClient,
  resolveAttachments,
  resolveOutput,
  resolveText,
} from './gateway-client.js';
import { type ContentPart, createBlockError, type Message, type PromptEvent, type RequestEvent } from './v2-host.js';
import type { ToolGuard } from './v2-tools.js';

/** How OpenCode reports work that ended in the background, and a command that the user ran with `!`. */
const SHELL_REPORT =
  /^(?:The following shell command was executed by the user:\n)?<shell id="[^"]*" state="[^"]*" command="([^]*?)">\n/;
const SUBAGENT_REPORT = /^<subagent /;
/** A compaction, or a request for a new title. Both quote messages and tools' results as they were stored. */
const TRANSCRIPT = /^(?:<conversation-checkpoint>|Here is the conversation so far:)/;
const TITLE_REQUEST =
  /^Here is the first message of the conversation:\s*<message>\n([^]*)\n<\/message>\s*Reply with only the title\.$/;

/** Sends the texts of one OpenCode 2 session through the hooks, on their way to the model and back. */
export class ConversationGuard {
  /** Whether a hook may change or stop the model's answers, which must then wait for its verdict. */
  holdsAnswers = true;
  /** The prompts as the hooks left them. A request for a title quotes one, which need not be judged again. */
  private readonly prompts = new Set<string>();
  /** The context that hooks added to the latest prompt. */
  private context?: string;
  /** The model is sent the whole history each time, and each text in it is judged once. */
  private readonly verdicts = new Map<string, Promise<AdapterAnswer>>();
  /** The model's texts that were held for a verdict, as they were let through. */
  private released = '';
  /** The model's texts that were shown before their verdict, and what its history has in their place. */
  private readonly lateAnswers = new Map<string, string>();
  private recording: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly sessionID: string,
    private readonly gateway: GatewayClient,
    private readonly tools: ToolGuard,
  ) {}

  async onPrompt(event: PromptEvent): Promise<void> {
    await this.whenRecorded();
    const answer = await this.gateway.judge('chat.message', 'message', this.sessionID, { prompt: event.prompt.text });
    if (answer.blocked !== undefined) throw await createBlockError(answer.blocked);
    event.prompt.text = answer.content ?? event.prompt.text;
    // Stored with the message, so that it is still known after a restart.
    event.metadata = { ...event.metadata, hooklineJudged: sha256(event.prompt.text) };
    this.prompts.add(event.prompt.text);
    this.context = answer.context;
    this.holdsAnswers = answer.hooks?.blocking.includes('message.send') ?? true;
  }

  /** OpenCode calls no hook for much that it adds to a conversation, so that is judged as it is about to be sent. */
  async onModelRequest(event: RequestEvent, isTurn: boolean): Promise<void> {
    await this.whenRecorded();
    const inputs = new Map<string | undefined, unknown>();
    for (const [index, message] of event.messages.entries()) {
      for (const part of message.content) if (part.type === 'tool-call') inputs.set(part.id, part.input);
      const content = await this.judgeContent(message, inputs);
      // OpenCode's own objects may be shared with what it stores.
      if (content.some((part, at) => part !== message.content[at]))
        event.messages[index] = cloneWith(message, { content });
    }
    if (isTurn && this.context) event.system.push({ type: 'text', text: this.context });
  }

  /** Judges a text of the model that the user has not seen yet. */
  async judgeHeldAnswer(text: string): Promise<string> {
    const shown = await this.judgeAnswer(text);
    this.released += shown;
    return shown;
  }

  /** Reports a text of the model that has been shown, unless it was already judged while it was held. */
  recordAnswer(text: string): void {
    const at = this.released.indexOf(text);
    if (at >= 0) return void (this.released = this.released.slice(at + text.length));
    this.recording = this.recording.then(async () => {
      const shown = await this.judgeAnswer(text);
      if (shown !== text) this.lateAnswers.set(text, shown);
    });
  }

  /** Wait for this before sending another event, so that events arrive in order. */
  whenRecorded(): Promise<unknown> {
    return this.recording;
  }

  private async judgeAnswer(text: string): Promise<string> {
    if (!text.trim()) return text;
    return resolveText(await this.gateway.judge('text.complete', 'message', this.sessionID, { text }), text);
  }

  private async judgeContent(message: Message, inputs: Map<string | undefined, unknown>): Promise<ContentPart[]> {
    const { role, content } = message;
    if (role === 'user') return this.judgeUserContent(message);
    if (role === 'assistant') return content.map((part) => withText(part, this.lateAnswers.get(part.text ?? '')));
    return Promise.all(content.map((part) => this.judgeToolError(part, inputs.get(part.id))));
  }

  private async judgeUserContent({ content, metadata }: Message): Promise<ContentPart[]> {
    const texts = content.filter(({ type, text }) => type === 'text' && text);
    // Only the stored hash tells the prompt apart from the texts of its skills, or from the path of a picture.
    const prompt = metadata?.hooklineJudged && texts.find(({ text = '' }) => sha256(text) === metadata.hooklineJudged);
    const added = texts.filter((part) => part !== prompt);
    if (added.length === 0) return content;
    const shown = await this.judgeAddedTexts(added.map(({ text = '' }) => text));
    return content.map((part) => withText(part, shown[added.indexOf(part)]));
  }

  private async judgeAddedTexts(texts: string[]): Promise<string[]> {
    const [first = '', ...rest] = texts;
    if (rest.length === 0 && this.prompts.has(TITLE_REQUEST.exec(first)?.[1] ?? first)) return texts;
    const shell = SHELL_REPORT.exec(first);
    if (rest.length === 0 && shell) return [await this.judgeReport('shell', { command: shell[1] }, first)];
    if (rest.length === 0 && SUBAGENT_REPORT.test(first)) return [await this.judgeReport('subagent', {}, first)];
    const attachments = TRANSCRIPT.test(first) ? [await this.judgeReport('transcript', {}, first), ...rest] : texts;
    return resolveAttachments(
      await this.judgeOnce('chat.message', 'message', { prompt: '', attachments }),
      attachments,
    );
  }

  private async judgeReport(tool: string, input: Fields, text: string): Promise<string> {
    const fields = { tool_name: tool, tool_input: input, tool_response: text };
    return asText(resolveOutput(await this.judgeOnce('tool.execute.after', 'output', fields), text));
  }

  /** A call that was interrupted, or that crashed, gets no `execute.after`. */
  private async judgeToolError(part: ContentPart, input: unknown): Promise<ContentPart> {
    const { id = '', name: tool = '', result } = part;
    if (result?.type !== 'error' || this.tools.hasJudgedError(id)) return part;
    this.tools.forgetCall(id);
    const fields = { ...(await this.tools.toolFields({ tool, id, input })), error: result.value };
    const value = resolveOutput(await this.judgeOnce('tool.execute.error', 'output', fields), result.value);
    return value === result.value ? part : cloneWith(part, { result: { ...result, value } });
  }

  private async judgeOnce(name: string, subject: string, fields: Fields): Promise<AdapterAnswer> {
    const key = JSON.stringify(fields);
    if (!this.verdicts.has(key)) this.verdicts.set(key, this.gateway.judge(name, subject, this.sessionID, fields));
    const answer = await this.verdicts.get(key)!;
    if (answer.isUnjudged) this.verdicts.delete(key);
    return answer;
  }
}

function sha256(text: string): string {
  return createHash('sha256').update(text).digest('base64url');
}

function withText(part: ContentPart, text: string | undefined): ContentPart {
  return text === undefined || text === part.text || part.type !== 'text' ? part : cloneWith(part, { text });
}

/** The copy keeps its prototype, because OpenCode checks the class. */
function cloneWith<Value extends object>(value: Value, changes: Partial<Value>): Value {
  return Object.assign(Object.create(Object.getPrototypeOf(value) as object) as Value, value, changes);
}

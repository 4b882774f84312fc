import { createParser } from 'eventsource-parser';
import { Pool } from 'undici';
import { LAST_WORD, MODEL } from './texts.js';

/** What an app would give its OpenAI client. */
export interface BaseUrl {
  url: string;
  headers: Record<string, string>;
}

const TIMEOUT_MS = 120_000;

/** Calls chat completions more cheaply than an SDK, and fails on any answer that is not whole. */
export class ChatClient {
  answered = 0;
  private readonly pool: Pool;
  private readonly path: string;
  private readonly headers: Record<string, string>;

  constructor({ url, headers }: BaseUrl) {
    const { origin, pathname } = new URL(url);
    this.pool = new Pool(origin, { headersTimeout: TIMEOUT_MS, bodyTimeout: TIMEOUT_MS });
    this.path = `${pathname}/chat/completions`;
    this.headers = { ...headers, 'content-type': 'application/json' };
  }

  /** `turns` is the JSON text of the messages, with commas between. Gives the answer's text. */
  async ask(turns: string): Promise<string> {
    const body = await this.post(turns, false);
    return this.whole(JSON.parse(await body.text()).choices[0].message.content);
  }

  async stream(turns: string, onFirstToken?: () => void): Promise<string> {
    let text = '';
    const parser = createParser({
      onEvent({ data }) {
        const token: string | undefined = data === '[DONE]' ? '' : JSON.parse(data).choices?.[0]?.delta?.content;
        if (token && !text) onFirstToken?.();
        text += token ?? '';
      },
    });
    for await (const chunk of await this.post(turns, true)) parser.feed(chunk.toString());
    return this.whole(text);
  }

  close(): Promise<void> {
    return this.pool.destroy();
  }

  private async post(turns: string, stream: boolean) {
    const body = `{"model":"${MODEL}","stream":${stream},"messages":[${turns}]}`;
    const answer = await this.pool.request({ method: 'POST', path: this.path, headers: this.headers, body });
    if (answer.statusCode === 200) return answer.body;
    throw new Error(`A request was answered ${answer.statusCode}: ${(await answer.body.text()).slice(0, 500)}`);
  }

  private whole(text: string): string {
    if (!text.startsWith('Answer') || !text.endsWith(LAST_WORD)) throw new Error(`An answer was not whole: ${text}`);
    this.answered++;
    return text;
  }
}

import { type ModelError, type ModelRequest, requestTokens } from '#llm';
import type { Host } from './host.js';

/** Below this a request would hold nothing of its task. */
const MIN_TOKENS = 256;
/** No model has a smaller window, so a rejection below this had another cause, unless it states the window. */
const MIN_REMEMBERED_TOKENS = 512;
/** Factors for the next try. If the window is known, our estimate was only a little off; if not, by any amount. */
const SHRINK = { known: 0.75, unknown: 0.5 };
/** Some answers would fill any window, and every try costs money. */
const MAX_CUTS_FOR_ANSWER = 2;

/** Shrinks a request until the model accepts it, and remembers that size for later requests. */
export class RequestFitter {
  request: ModelRequest;
  private tokens: number;
  private hasLearnt = false;
  private leastRemembered = MIN_REMEMBERED_TOKENS;
  private cutsForAnswer = 0;

  constructor(
    private readonly limit: Host['inputLimit'],
    contextTokens: number,
    private readonly build: (tokens: number) => ModelRequest,
  ) {
    this.tokens = Math.min(contextTokens, limit.get() ?? Infinity);
    this.request = build(this.tokens);
  }

  /** After the request was refused as too long. False if it cannot be made any shorter. */
  shrink({ fittingTokens, status = 400 }: ModelError): boolean {
    // Images that were too large, or a server that was busy, say nothing about how much text fits.
    this.hasLearnt ||= fittingTokens !== undefined || (status < 500 && !hasImages(this.request));
    if (fittingTokens !== undefined) this.leastRemembered = MIN_TOKENS;
    return fittingTokens === undefined ? this.cut(SHRINK.unknown) : this.cut(SHRINK.known, fittingTokens);
  }

  /** Call when the answer was cut off by a full window. False if another try is not worth it. */
  makeRoomForAnswer(): boolean {
    return this.cutsForAnswer++ < MAX_CUTS_FOR_ANSWER && this.cut(SHRINK.unknown);
  }

  /** Call only after a success: a request that fails at any size must not lower the limit for other runs. */
  remember(): void {
    if (this.hasLearnt) this.limit.set(Math.max(this.tokens, this.leastRemembered));
  }

  private cut(factor: number, fitting = Infinity): boolean {
    const refused = requestTokens(this.request);
    const before = Math.min(refused, this.tokens);
    const first = fitting < before ? Math.max(fitting, MIN_TOKENS) : before * factor;
    for (let tokens = first; tokens >= MIN_TOKENS; tokens *= factor) {
      const request = this.build(Math.floor(tokens));
      if (requestTokens(request) >= refused) continue;
      this.tokens = Math.floor(tokens);
      this.request = request;
      return true;
    }
    return false;
  }
}

function hasImages({ messages }: ModelRequest): boolean {
  return messages.some(({ content }) =>
    content.some((part) => (part.type === 'tool_result' ? part.content : [part]).some(({ type }) => type === 'image')),
  );
}

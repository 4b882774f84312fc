import { type ModelError, type ModelRequest, requestTokens } from '#llm';
import type { Host } from './host.js';

/** Below this a request would hold nothing of its task. */
const MIN_TOKENS = 256;
/** No model's window is smaller, so a refusal below it had another cause, unless it names the window. */
const MIN_REMEMBERED_TOKENS = 512;
/** Of the refused size: with the window known, the estimate was off by a little; without, by any amount. */
const SHRINK = { known: 0.75, unknown: 0.5 };
/** An answer may be one that would fill any window, and each try is paid for. */
const MAX_CUTS_FOR_ANSWER = 2;

/** Finds the size at which the model takes a request, and remembers it for later ones. */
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

  /** After the window ended the answer. False if it is not worth another try. */
  makeRoomForAnswer(): boolean {
    return this.cutsForAnswer++ < MAX_CUTS_FOR_ANSWER && this.cut(SHRINK.unknown);
  }

  /** Only once it has worked: a request that nothing could save must not shorten everyone else's. */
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

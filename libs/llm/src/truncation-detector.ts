// Detects a server that silently truncates requests, and finds the size of its context window.
//
// After each answer, `check` applies the heuristics of truncation.ts to the server's token count. Many servers just
// count badly, so a suspicious count is not enough. The detector first asks Ollama's `/api/ps` for the window. Failing
// that it sends a probe: a filler request larger than the suspected window. A count above that window clears the
// server, and a count just below a usual window size reveals the real one.
//
// An answer is rejected only if the server is Ollama or its window is known. The error is `context_too_long` with the
// size that fits, so the caller shrinks the request just as it would for a server that reports the overflow.

import { asObject, asString, type Connection, objectsIn, tryParseJson } from '#contracts';
import type { Egress } from '#egress';
import { inputBudget } from './context-window.js';
import type { ServerQuirks } from './draft-answer.js';
import { ModelError } from './model-error.js';
import type { InputSize, ModelRequest } from './request.js';
import {
  fillsWindow,
  guessWindow,
  isImpossibleCount,
  isUndercounted,
  mayCountOnlyLast,
  probeRequest,
  suspectedWindow,
  windowAbove,
  windowShownBy,
} from './truncation.js';

const LOOKUP_TIMEOUT_MS = 3000;
/** Probes cost money. If the count looks right, only Ollama's small default windows are probed. */
const PROBED_WINDOWS = { rightCount: [4096, 8192], lowCount: [2048, 32_768] } as const;
/** A probe is this much longer than the window, since tokenizers differ. */
const OVERFLOW = 1.5;

/** Sends a request, and gives the server's count of its input. Undefined if it failed. */
export type CountTokens = (request: ModelRequest) => Promise<number | undefined>;

export class TruncationDetector {
  /** As Ollama reports it, or as a probe has shown. */
  window?: number;
  /** The server probably does not truncate: it has rejected a long request, or reports cache use like a hosted one. */
  rejectsOverflow = false;
  /** The server's token counts say nothing about what it kept. */
  private hasUnreliableCounts = false;
  private hasAsked = false;
  private largestCount = 0;

  constructor(
    private readonly connection: Connection,
    private readonly fetcher: Egress['fetch'],
    private readonly quirks: ServerQuirks,
  ) {}

  /** Throws `context_too_long` if the answer to this request cannot be trusted. */
  async check(request: ModelRequest, size: InputSize, count: CountTokens): Promise<void> {
    const { isOllama } = this.quirks;
    this.hasUnreliableCounts ||= isImpossibleCount(request, size);
    if (this.hasUnreliableCounts && !isOllama && this.window === undefined) return;
    const isLow = isUndercounted(request, size);
    const [smallest, largest] = PROBED_WINDOWS[isLow || isOllama ? 'lowCount' : 'rightCount'];
    const isLastAlone = size.counted > Math.max(smallest, this.largestCount) && mayCountOnlyLast(request, size);
    if (!isLastAlone) this.largestCount = Math.max(this.largestCount, size.counted);
    if (isOllama) this.largestCount = Math.max(this.largestCount, request.previous?.counted ?? 0);
    const explaining = this.window ? 0 : suspectedWindow(request, size);
    // Any server gives such a count after one long tool result, so only Ollama is probed for it.
    const doubted = isLastAlone && isOllama ? windowAbove(size.counted) : 0;
    const suspected = Math.min(Math.max(explaining, doubted), largest);
    const isSuspect = suspected >= Math.max(smallest, this.largestCount);
    const mayCut = isOllama || !this.rejectsOverflow;
    if (!this.hasAsked && (isOllama || ((isSuspect || isLastAlone) && (mayCut || isLow)))) {
      this.window = (await this.askOllama(request.model)) ?? this.window;
      this.hasAsked = true;
    }
    const windowSoFar = (): number => this.window ?? guessWindow(this.largestCount);
    const isShort = (): boolean => isLow && size.likely > inputBudget(windowSoFar(), request.maxTokens);
    if (isSuspect && mayCut && !this.window && !(isOllama && isShort()))
      await this.probe(suspected, request, size, count);
    const window = windowSoFar();
    const isCut = this.window
      ? isShort() || explaining >= window || fillsWindow(request, size, window)
      : isOllama && isShort();
    if (!isCut) return;
    // Ask again next time, since the operator may raise the window after this error.
    this.hasAsked = false;
    const error = new ModelError(
      'context_too_long',
      `the input is too long for the context window, of ${this.window ? '' : 'about '}${window} tokens, that the ` +
        `service of connection ${JSON.stringify(this.connection.name)} gives the model; raise it there ` +
        '(in Ollama, with OLLAMA_CONTEXT_LENGTH)',
    );
    throw Object.assign(error, { fittingTokens: inputBudget(window, request.maxTokens) });
  }

  /** Sends a request larger than the suspected window, and sees whether the count exceeds it. */
  private async probe(window: number, request: ModelRequest, size: InputSize, count: CountTokens): Promise<void> {
    const counted = await count(probeRequest(request.model, window * OVERFLOW));
    if (counted === undefined) return;
    if (counted > window) {
      this.largestCount = Math.max(this.largestCount, counted);
      this.hasUnreliableCounts ||= isUndercounted(request, size);
      return;
    }
    const shown = windowShownBy(counted);
    const isFixed = shown && counted === size.counted && counted === (await count(probeRequest(request.model, 1)));
    if (shown && !isFixed) this.window = shown;
    else if (this.quirks.isOllama) this.window = guessWindow(counted);
    else this.hasUnreliableCounts = true;
  }

  /** The window with which Ollama has loaded the model, which is often far less than the model's own. */
  private async askOllama(model: string): Promise<number | undefined> {
    const { baseUrl, apiKey, headers } = this.connection;
    try {
      const response = await this.fetcher(`${baseUrl?.replace(/(?:\/v1)?\/?$/, '')}/api/ps`, {
        headers: { ...(apiKey !== null && { authorization: `Bearer ${apiKey}` }), ...headers },
        signal: AbortSignal.timeout(LOOKUP_TIMEOUT_MS),
      });
      const loaded = objectsIn(asObject(tryParseJson(await response.text())).models);
      const window = loaded.find((each) => bareName(each.name ?? each.model) === bareName(model))?.context_length;
      return typeof window === 'number' && window > 0 ? window : undefined;
    } catch {
      // Another kind of server, or a proxy that passes only /v1. The counts still tell.
      return undefined;
    }
  }
}

function bareName(name: unknown): string {
  return asString(name)
    .toLowerCase()
    .replace(/:latest$/, '');
}

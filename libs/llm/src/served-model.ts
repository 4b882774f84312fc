import type { Connection } from '#contracts';
import type { Egress } from '#egress';
import { answerRoom, inputRoom, outputLimitIn, overflowIn } from './context-window.js';
import { countOf, Draft, type Habits } from './draft.js';
import { explain, wordsOf } from './explain.js';
import { ModelError, type ModelErrorKind } from './model-error.js';
import type { Feature, Provider, Wire } from './provider.js';
import { isPlainRefusal, RefusedFeatures } from './refused-features.js';
import type { Completion, ModelRequest } from './request.js';
import { reducedRequest, TOOL_FALLBACKS } from './tool-fallbacks.js';
import { inputSizeOf, TEMPLATE_TOKENS } from './truncation.js';
import { addUsage, NO_USAGE, requestTokens } from './usage.js';
import { WindowWatch } from './window-watch.js';

const REFUSAL_KINDS: readonly ModelErrorKind[] = ['invalid_request', 'server'];
/** How often one call may lower its `maxTokens`. */
const MAX_LOWERINGS = 3;
/** An output limit worded like this is only what one request left of the window, so it is not remembered. */
const DEPENDS_ON_INPUT = /remain|available|(?:input|prompt)[ _](?:tokens|length)/i;
/** Real tokens per estimated token, in text that is not prose. */
const DENSE = 2;
const OLLAMA_PORT = '11434';

/**
 * One model on one server. Model names and URLs say little about what a compatible server accepts, so this learns it:
 * after a rejection it drops the feature that the error points to, retries, and remembers what worked.
 */
export class ServedModel {
  readonly habits: Habits;
  private readonly refused = new RefusedFeatures();
  /** The most that the model writes, whatever the input. */
  private outputLimit = Infinity;
  /** The context window, if the server counts `maxTokens` against it. */
  private sharedWindow?: number;
  /** By `maxTokens`, which may take part of the window. */
  private readonly inputLimits = new Map<number, number>();
  private readonly watch: WindowWatch;

  constructor(
    private readonly provider: Provider,
    private readonly connection: Connection,
    fetcher: Egress['fetch'],
  ) {
    this.habits = { isOllama: connection.baseUrl !== null && new URL(connection.baseUrl).port === OLLAMA_PORT };
    this.watch = new WindowWatch(connection, fetcher, this.habits);
  }

  inputLimit(maxTokens: number): number | undefined {
    const { window } = this.watch;
    return this.inputLimits.get(maxTokens) ?? (window && inputRoom(window, maxTokens));
  }

  rememberInputLimit(maxTokens: number, tokens: number): void {
    this.inputLimits.set(maxTokens, tokens);
  }

  async complete(wire: Wire, draft: Draft, signal: AbortSignal): Promise<Completion> {
    await this.negotiate(wire, draft, signal);
    const completion = draft.finish();
    const counted = countOf(draft.counted.inputTokens) ?? 0;
    // OpenAI's and Anthropic's own servers reject what does not fit, so they need no check.
    if (!(counted || this.habits.isOllama) || this.connection.baseUrl === null) return completion;
    this.watch.seemsStrict ||= completion.usage.cacheReadTokens + completion.usage.cacheWriteTokens > 0;
    let tried = NO_USAGE;
    const count = async (request: ModelRequest): Promise<number | undefined> => {
      const trial = new Draft(request, this.habits);
      await this.negotiate(wire, trial, signal).catch((error: unknown) => {
        signal.throwIfAborted();
        // A server that truncates would have accepted the probe. A transient failure proves nothing.
        this.watch.seemsStrict ||= !explain(error, this.connection, trial.begun).retryable;
      });
      if (trial.begun) tried = addUsage(tried, trial.usage());
      return countOf(trial.counted.inputTokens);
    };
    const inputSize = inputSizeOf(draft.request, counted);
    await this.watch.check(draft.request, inputSize, count).catch((error: unknown) => {
      if (error instanceof ModelError) error.usage = addUsage(completion.usage, tried);
      throw error;
    });
    return { ...completion, usage: addUsage(completion.usage, tried), ...(counted > 0 && { inputSize }) };
  }

  private maxTokensFor(request: ModelRequest): number {
    const { sharedWindow: window } = this;
    const most = Math.min(request.maxTokens, this.outputLimit);
    if (!window) return most;
    return Math.min(
      most,
      Math.max(window - DENSE * (requestTokens(request) + TEMPLATE_TOKENS), answerRoom(window, most)),
    );
  }

  /** Sends the request, and retries in another form for as long as the server's error suggests one. */
  private async negotiate(wire: Wire, draft: Draft, signal: AbortSignal): Promise<void> {
    const givenUp = new Map<Feature, { isPlain: boolean }>();
    let maxTokens = this.maxTokensFor(draft.request);
    let outputLimit = Infinity;
    for (let lowerings = 0; ;) {
      const request = { ...draft.request, maxTokens };
      const used = new Set<Feature>();
      const offer = (feature: Feature): boolean =>
        !givenUp.has(feature) && !this.refused.has(feature, request) && used.add(feature).has(feature);
      try {
        await wire.send(reducedRequest(request, offer), { draft, signal, offer });
        this.refused.learn(request, used, givenUp);
        this.outputLimit = Math.min(this.outputLimit, outputLimit);
        return;
      } catch (error) {
        if (draft.begun || signal.aborted) throw error;
        const failure = explain(error, this.connection, false);
        const words = wordsOf(error);
        this.watch.seemsStrict ||= failure.kind === 'context_too_long';
        const lower = lowerOutputLimit(request, failure, words);
        if (lower && lowerings++ < MAX_LOWERINGS) {
          maxTokens = lower;
          const window = failure.kind === 'context_too_long' && overflowIn(words).window;
          if (window) this.sharedWindow = window;
          else if (!DEPENDS_ON_INPUT.test(words)) outputLimit = lower;
          continue;
        }
        const suspects = [...this.provider.features, ...TOOL_FALLBACKS].filter(
          (each) => used.has(each) && (each.kinds ?? REFUSAL_KINDS).includes(failure.kind),
        );
        const feature =
          suspects.find(({ refusal }) => refusal?.test(words)) ?? suspects.find(({ refusal }) => !refusal);
        if (feature) givenUp.set(feature, { isPlain: isPlainRefusal(feature, failure, words) });
        else throw failure.kind === 'context_too_long' ? withFittingTokens(failure, request, words) : error;
      }
    }
  }
}

/** A lower `maxTokens`, if that is what the server refused: for the model's own limit, or for want of room. */
function lowerOutputLimit(request: ModelRequest, { kind }: ModelError, words: string): number | undefined {
  const { maxTokens } = request;
  if (kind === 'invalid_request') return outputLimitIn(words, maxTokens);
  if (kind !== 'context_too_long') return undefined;
  const { window, countsAnswer } = overflowIn(words);
  if (!window) return outputLimitIn(words, maxTokens);
  if (!countsAnswer) return undefined;
  const room = answerRoom(window, maxTokens);
  return room < maxTokens ? room : undefined;
}

function withFittingTokens(failure: ModelError, request: ModelRequest, words: string): ModelError {
  const { window, tokens = 0, countsAnswer } = overflowIn(words);
  const density = (tokens - (countsAnswer ? request.maxTokens : 0)) / requestTokens(request);
  if (window) failure.fittingTokens = inputRoom(window, request.maxTokens, density);
  return failure;
}

import { LRUCache } from 'lru-cache';
import type { Connection } from '#contracts';
import type { Egress } from '#egress';
import { answerBudget, inputBudget, parseOutputLimit, parseOverflow } from './context-window.js';
import { DraftAnswer, readCount, type ServerQuirks } from './draft-answer.js';
import { errorText, ModelError, type ModelErrorKind, toModelError } from './model-error.js';
import type { Provider, ProviderClient, RequestFeature } from './provider.js';
import type { Completion, ModelRequest } from './request.js';
import { applyToolFallbacks, TOOL_FALLBACKS } from './tool-fallbacks.js';
import { measureInput, TEMPLATE_TOKENS } from './truncation.js';
import { TruncationDetector } from './truncation-detector.js';
import { addUsage, NO_USAGE, requestTokens } from './usage.js';

const REJECTION_KINDS: readonly ModelErrorKind[] = ['invalid_request', 'server'];
/** How often one call may lower its `maxTokens`. */
const MAX_LOWERINGS = 3;
/** An output limit worded like this is only what one request left of the window, so it is not remembered. */
const DEPENDS_ON_INPUT = /remain|available|(?:input|prompt)[ _](?:tokens|length)/i;
/** Real tokens per estimated token, in text that is not prose. */
const DENSE_TEXT_RATIO = 2;
const OLLAMA_PORT = '11434';

/**
 * One model on one server. Model names and URLs say little about what a compatible server accepts, so this learns it:
 * after a rejection it drops the feature that the error points to, retries, and remembers what worked.
 */
export class ServedModel {
  readonly quirks: ServerQuirks;
  private readonly rejected = new RejectedFeatures();
  /** The most that the model writes, whatever the input. */
  private outputLimit = Infinity;
  /** The context window, if the server counts `maxTokens` against it. */
  private sharedWindow?: number;
  /** By `maxTokens`, which may take part of the window. */
  private readonly inputLimits = new Map<number, number>();
  private readonly truncation: TruncationDetector;

  constructor(
    private readonly provider: Provider,
    private readonly connection: Connection,
    fetcher: Egress['fetch'],
  ) {
    this.quirks = { isOllama: connection.baseUrl !== null && new URL(connection.baseUrl).port === OLLAMA_PORT };
    this.truncation = new TruncationDetector(connection, fetcher, this.quirks);
  }

  inputLimit(maxTokens: number): number | undefined {
    const { window } = this.truncation;
    return this.inputLimits.get(maxTokens) ?? (window && inputBudget(window, maxTokens));
  }

  rememberInputLimit(maxTokens: number, tokens: number): void {
    this.inputLimits.set(maxTokens, tokens);
  }

  async complete(client: ProviderClient, draft: DraftAnswer, signal: AbortSignal): Promise<Completion> {
    await this.negotiate(client, draft, signal);
    const completion = draft.finish();
    const counted = readCount(draft.reportedUsage.inputTokens) ?? 0;
    // OpenAI's and Anthropic's own servers reject what does not fit, so they need no check.
    if (!(counted || this.quirks.isOllama) || this.connection.baseUrl === null) return completion;
    this.truncation.rejectsOverflow ||= completion.usage.cacheReadTokens + completion.usage.cacheWriteTokens > 0;
    let probeUsage = NO_USAGE;
    const count = async (request: ModelRequest): Promise<number | undefined> => {
      const probe = new DraftAnswer(request, this.quirks);
      await this.negotiate(client, probe, signal).catch((error: unknown) => {
        signal.throwIfAborted();
        // A server that truncates would have accepted the probe. A transient failure proves nothing.
        this.truncation.rejectsOverflow ||= !toModelError(error, this.connection, probe.hasStarted).retryable;
      });
      if (probe.hasStarted) probeUsage = addUsage(probeUsage, probe.usage());
      return readCount(probe.reportedUsage.inputTokens);
    };
    const inputSize = measureInput(draft.request, counted);
    await this.truncation.check(draft.request, inputSize, count).catch((error: unknown) => {
      if (error instanceof ModelError) error.usage = addUsage(completion.usage, probeUsage);
      throw error;
    });
    return { ...completion, usage: addUsage(completion.usage, probeUsage), ...(counted > 0 && { inputSize }) };
  }

  private maxTokensFor(request: ModelRequest): number {
    const { sharedWindow: window } = this;
    const most = Math.min(request.maxTokens, this.outputLimit);
    if (!window) return most;
    return Math.min(
      most,
      Math.max(window - DENSE_TEXT_RATIO * (requestTokens(request) + TEMPLATE_TOKENS), answerBudget(window, most)),
    );
  }

  /** Sends the request, and retries in another form for as long as the server's error suggests one. */
  private async negotiate(client: ProviderClient, draft: DraftAnswer, signal: AbortSignal): Promise<void> {
    const dropped = new Map<RequestFeature, { isCertain: boolean }>();
    let maxTokens = this.maxTokensFor(draft.request);
    let outputLimit = Infinity;
    for (let lowerings = 0; ;) {
      const request = { ...draft.request, maxTokens };
      const used = new Set<RequestFeature>();
      const canUse = (feature: RequestFeature): boolean =>
        !dropped.has(feature) && !this.rejected.has(feature, request) && used.add(feature).has(feature);
      try {
        await client.send(applyToolFallbacks(request, canUse), { draft, signal, canUse });
        this.rejected.learn(request, used, dropped);
        this.outputLimit = Math.min(this.outputLimit, outputLimit);
        return;
      } catch (error) {
        if (draft.hasStarted || signal.aborted) throw error;
        const failure = toModelError(error, this.connection, false);
        const rawError = errorText(error);
        this.truncation.rejectsOverflow ||= failure.kind === 'context_too_long';
        const lower = lowerOutputLimit(request, failure, rawError);
        if (lower && lowerings++ < MAX_LOWERINGS) {
          maxTokens = lower;
          const window = failure.kind === 'context_too_long' && parseOverflow(rawError).window;
          if (window) this.sharedWindow = window;
          else if (!DEPENDS_ON_INPUT.test(rawError)) outputLimit = lower;
          continue;
        }
        const suspects = [...this.provider.features, ...TOOL_FALLBACKS].filter(
          (each) => used.has(each) && (each.kinds ?? REJECTION_KINDS).includes(failure.kind),
        );
        const feature =
          suspects.find(({ rejection }) => rejection?.test(rawError)) ?? suspects.find(({ rejection }) => !rejection);
        if (feature) dropped.set(feature, { isCertain: isCertainRejection(feature, failure, rawError) });
        else throw failure.kind === 'context_too_long' ? withFittingTokens(failure, request, rawError) : error;
      }
    }
  }
}

/** A lower `maxTokens`, if that is what the server refused: for the model's own limit, or for want of room. */
function lowerOutputLimit(request: ModelRequest, { kind }: ModelError, rawError: string): number | undefined {
  const { maxTokens } = request;
  if (kind === 'invalid_request') return parseOutputLimit(rawError, maxTokens);
  if (kind !== 'context_too_long') return undefined;
  const { window, countsAnswer } = parseOverflow(rawError);
  if (!window) return parseOutputLimit(rawError, maxTokens);
  if (!countsAnswer) return undefined;
  const room = answerBudget(window, maxTokens);
  return room < maxTokens ? room : undefined;
}

function withFittingTokens(failure: ModelError, request: ModelRequest, rawError: string): ModelError {
  const { window, tokens = 0, countsAnswer } = parseOverflow(rawError);
  const density = (tokens - (countsAnswer ? request.maxTokens : 0)) / requestTokens(request);
  if (window) failure.fittingTokens = inputBudget(window, request.maxTokens, density);
  return failure;
}

const MAX_SCOPES = 100;
/** Groq and others blame the request when their model wrote a bad call. */
const MODEL_SLIP = /tool.use.failed|failed.generation|tool call validation|json.validate.failed/i;

type SupportState = 'works' | 'doubted' | 'refused';

/** The features that a server rejects. Later calls rely on it, so one odd input or outage must not decide it. */
class RejectedFeatures {
  /** By the feature's scope. */
  private readonly states = new Map<RequestFeature, LRUCache<string, SupportState>>();

  has(feature: RequestFeature, request: ModelRequest): boolean {
    return this.states.get(feature)?.get(scopeOf(feature, request)) === 'refused';
  }

  /** Call after a request succeeded with the features in `used`, and without those in `dropped`. */
  learn(
    request: ModelRequest,
    used: ReadonlySet<RequestFeature>,
    dropped: ReadonlyMap<RequestFeature, { isCertain: boolean }>,
  ): void {
    for (const feature of [...used, ...dropped.keys()]) {
      if (feature.once) continue;
      let states = this.states.get(feature);
      if (!states) this.states.set(feature, (states = new LRUCache({ max: MAX_SCOPES })));
      const scope = scopeOf(feature, request);
      states.set(scope, nextState(states.get(scope), dropped.get(feature)));
    }
  }
}

/** Whether one failure is enough to conclude that the server rejects the feature. */
function isCertainRejection(
  { rejection, dispensable }: RequestFeature,
  { kind }: ModelError,
  rawError: string,
): boolean {
  if (dispensable || kind === 'not_found') return true;
  return kind !== 'server' && rejection !== undefined && !MODEL_SLIP.test(rawError);
}

/** An uncertain rejection is believed the second time, unless the feature has been seen to work. */
function nextState(state: SupportState | undefined, rejection?: { isCertain: boolean }): SupportState {
  if (state === 'refused' || rejection?.isCertain) return 'refused';
  if (!rejection || state === 'works') return 'works';
  return state === 'doubted' ? 'refused' : 'doubted';
}

function scopeOf({ scope }: RequestFeature, request: ModelRequest): string {
  return scope?.(request) ?? '';
}

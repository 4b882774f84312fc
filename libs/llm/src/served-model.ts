import type { Connection } from '#contracts';
import type { Egress } from '#egress';
import { answerRoom, inputRoom, outputLimitIn, overflowIn } from './context-window.js';
import { countOf, type Draft, type Habits } from './draft.js';
import { explain, wordsOf } from './explain.js';
import { ModelError, type ModelErrorKind } from './model-error.js';
import type { Feature, Provider, Wire } from './provider.js';
import type { Completion, ModelRequest } from './request.js';
import { reducedRequest, TOOL_FALLBACKS } from './tool-fallbacks.js';
import { fillsWindow, guessWindow, isOllamasPort, isUndercounted, leastTokens, ollamaWindow } from './truncation.js';
import { requestTokens } from './usage.js';

const REFUSAL_KINDS: readonly ModelErrorKind[] = ['invalid_request', 'server'];
/** How often one call may lower its `maxTokens`. */
const MAX_LOWERINGS = 3;

/**
 * One model on one server. Names and addresses say little about what a compatible server takes, so this learns it
 * from the server's refusals and answers.
 */
export class ServedModel {
  readonly habits: Habits;
  private readonly refused = new Set<Feature>();
  private outputLimit = Infinity;
  /** By `maxTokens`, which may take part of the window. */
  private readonly inputLimits = new Map<number, number>();
  /** The most input that the server has counted in one request. */
  private largestCount = 0;
  /** As Ollama states it. Null: it was asked, and did not say. */
  private window?: number | null;

  constructor(
    private readonly provider: Provider,
    private readonly connection: Connection,
    private readonly fetcher: Egress['fetch'],
  ) {
    this.habits = { isOllama: isOllamasPort(connection) };
  }

  inputLimit(maxTokens: number): number | undefined {
    return this.inputLimits.get(maxTokens) ?? (this.window ? inputRoom(this.window, maxTokens) : undefined);
  }

  rememberInputLimit(maxTokens: number, tokens: number): void {
    this.inputLimits.set(maxTokens, tokens);
  }

  async complete(wire: Wire, draft: Draft, signal: AbortSignal): Promise<Completion> {
    await this.negotiate(wire, draft, signal);
    const completion = draft.finish();
    const counted = countOf(draft.counted.inputTokens);
    // The makers' own servers refuse what does not fit.
    if (!counted || this.connection.baseUrl === null) return completion;
    this.largestCount = Math.max(this.largestCount, counted, draft.request.previous?.counted ?? 0);
    // So do the other servers that tell what they read from their cache.
    if (this.habits.isOllama || completion.usage.cacheReadTokens === 0)
      await this.checkNothingDropped(draft.request, counted);
    return { ...completion, inputSize: { counted, least: leastTokens(draft.request) } };
  }

  /** Sends the request, and again in another form for as long as the server's refusal suggests one. */
  private async negotiate(wire: Wire, draft: Draft, signal: AbortSignal): Promise<void> {
    const without = new Set(this.refused);
    for (let lowerings = 0; ;) {
      const request = { ...draft.request, maxTokens: Math.min(draft.request.maxTokens, this.outputLimit) };
      const used = new Set<Feature>();
      const offer = (feature: Feature): boolean => !without.has(feature) && used.add(feature).has(feature);
      try {
        await wire.send(reducedRequest(request, offer), { draft, signal, offer });
        for (const feature of without) if (!feature.once) this.refused.add(feature);
        return;
      } catch (error) {
        if (draft.begun || signal.aborted) throw error;
        const failure = explain(error, this.connection, false);
        const words = wordsOf(error);
        const lower = lowerOutputLimit(request, failure, words);
        if (lower && lowerings++ < MAX_LOWERINGS) {
          this.outputLimit = lower;
          continue;
        }
        const suspects = [...this.provider.features, ...TOOL_FALLBACKS].filter(
          (each) => used.has(each) && (each.kinds ?? REFUSAL_KINDS).includes(failure.kind),
        );
        const feature =
          suspects.find(({ refusal }) => refusal?.test(words)) ?? suspects.find(({ refusal }) => !refusal);
        if (feature) without.add(feature);
        else throw failure.kind === 'context_too_long' ? withFittingTokens(failure, request, words) : error;
      }
    }
  }

  private async checkNothingDropped(request: ModelRequest, counted: number): Promise<void> {
    const estimated = requestTokens(request);
    const isLow = isUndercounted(request, counted);
    if (this.window === undefined && (isLow || this.habits.isOllama))
      this.window = (await ollamaWindow(this.connection, request.model, this.fetcher)) ?? null;
    const window = this.window ?? guessWindow(this.largestCount);
    const fitting = inputRoom(window, request.maxTokens);
    const isDropped =
      (isLow && estimated > fitting) || (this.window && fillsWindow(request, counted, estimated, window));
    if (!isDropped) return;
    const error = new ModelError(
      'context_too_long',
      `the input is too long for the context window, of ${this.window ? '' : 'about '}${window} tokens, that the ` +
        `service of connection ${JSON.stringify(this.connection.name)} gives the model; raise it there ` +
        '(in Ollama, with OLLAMA_CONTEXT_LENGTH)',
    );
    error.fittingTokens = fitting;
    // Its owner may raise it, and the next look should find that.
    if (this.window) this.window = undefined;
    throw error;
  }
}

/** A lower `maxTokens`, if that is what the server refused: for the model's own limit, or for want of room. */
function lowerOutputLimit(request: ModelRequest, { kind }: ModelError, words: string): number | undefined {
  const { maxTokens } = request;
  if (kind === 'invalid_request') return outputLimitIn(words, maxTokens);
  if (kind !== 'context_too_long') return undefined;
  const { window, countsAnswer } = overflowIn(words);
  if (!window || !countsAnswer) return undefined;
  const room = answerRoom(window, maxTokens);
  return room < maxTokens ? room : undefined;
}

function withFittingTokens(failure: ModelError, request: ModelRequest, words: string): ModelError {
  const { window, tokens = 0, countsAnswer } = overflowIn(words);
  const density = (tokens - (countsAnswer ? request.maxTokens : 0)) / requestTokens(request);
  if (window) failure.fittingTokens = inputRoom(window, request.maxTokens, density);
  return failure;
}

import type { Connection } from '#contracts';
import type { Egress } from '#egress';
import { inputRoom } from './context-window.js';
import type { Habits } from './draft.js';
import { fieldsOf, itemsOf, stringOf } from './fields.js';
import { ModelError } from './model-error.js';
import type { InputSize, ModelRequest } from './request.js';
import { fillsWindow, guessWindow, isUndercounted, padded, windowInReach } from './truncation.js';

const LOOKUP_TIMEOUT_MS = 3000;
/** A server that is not known to be Ollama is tried only at the small windows that Ollama has by default. */
const MAX_TRIED_WINDOW = 8192;

/** Sends a request, and gives the server's count of its input. Undefined if it failed. */
export type Count = (request: ModelRequest) => Promise<number | undefined>;

/** Finds out whether a server has dropped part of a request in silence, and how large its window is. */
export class WindowWatch {
  /** As Ollama states it, or as a try has shown. */
  window?: number;
  /** It has refused a request as too long, or reports on its cache as hosted services do. */
  seemsStrict = false;
  private hasAsked = false;
  private largestCount = 0;

  constructor(
    private readonly connection: Connection,
    private readonly fetcher: Egress['fetch'],
    private readonly habits: Habits,
  ) {}

  /** Throws `context_too_long` if the answer to this request cannot be trusted. */
  async check(request: ModelRequest, size: InputSize, count: Count): Promise<void> {
    const { counted } = size;
    this.largestCount = Math.max(this.largestCount, counted, request.previous?.counted ?? 0);
    const isLow = isUndercounted(request, size);
    const inReach = windowInReach(request, size, this.largestCount);
    if (!this.hasAsked && (isLow || this.habits.isOllama)) {
      this.hasAsked = true;
      this.window = (await this.askOllama(request.model)) ?? this.window;
    }
    if (this.window === undefined && this.seemsStrict && !this.habits.isOllama) return;
    const windowSoFar = (): number => this.window ?? guessWindow(this.largestCount);
    const isDropped = isLow && size.likely > inputRoom(windowSoFar(), request.maxTokens);
    if (this.window === undefined && !isDropped && inReach && (this.habits.isOllama || inReach <= MAX_TRIED_WINDOW))
      await this.tryBeyond(inReach, padded(request, inReach - counted), count);
    const window = windowSoFar();
    if (!isDropped && !(this.window && fillsWindow(request, size, window))) return;
    // Its owner may raise it now.
    this.hasAsked = false;
    const error = new ModelError(
      'context_too_long',
      `the input is too long for the context window, of ${this.window ? '' : 'about '}${window} tokens, that the ` +
        `service of connection ${JSON.stringify(this.connection.name)} gives the model; raise it there ` +
        '(in Ollama, with OLLAMA_CONTEXT_LENGTH)',
    );
    throw Object.assign(error, { fittingTokens: inputRoom(window, request.maxTokens) });
  }

  /** A short task that was dropped hardly shows in the count, but a count that cannot be pushed past a window does. */
  private async tryBeyond(window: number, request: ModelRequest, count: Count): Promise<void> {
    const counted = await count(request);
    if (counted !== undefined && counted <= window && counted !== this.largestCount) this.window = window;
    else this.largestCount = Math.max(counted ?? 0, window + 1);
  }

  /** The window with which Ollama has loaded the model, which is often far less than the model's own. */
  private async askOllama(model: string): Promise<number | undefined> {
    const { baseUrl, apiKey, headers } = this.connection;
    try {
      const response = await this.fetcher(`${baseUrl?.replace(/(?:\/v1)?\/?$/, '')}/api/ps`, {
        headers: { ...(apiKey !== null && { authorization: `Bearer ${apiKey}` }), ...headers },
        signal: AbortSignal.timeout(LOOKUP_TIMEOUT_MS),
      });
      const loaded = itemsOf(fieldsOf(await response.json()).models);
      const window = loaded.find((each) => bareName(each.name ?? each.model) === bareName(model))?.context_length;
      return typeof window === 'number' && window > 0 ? window : undefined;
    } catch {
      // Another kind of server, or a proxy that passes only /v1. The counts still tell.
      return undefined;
    }
  }
}

function bareName(name: unknown): string {
  return stringOf(name)
    .toLowerCase()
    .replace(/:latest$/, '');
}

import type { Usage } from '#llm';

export interface TokenRequest {
  hookId: string;
  /** The most that the call is likely to use. It is set aside while the call runs. */
  tokens: number;
  /** For waiting and calling together. */
  timeoutMs: number;
  signal?: AbortSignal;
}

/** Leave to make one call to a model. */
export interface TokenGrant {
  /** Records what the call used, if anything, and frees what was set aside. Never throws. */
  settle(usage: Usage | undefined): Promise<void>;
}

export interface TokenRefusal {
  refused: string;
  /** When there will be room at the latest, unless others take it. */
  afterMs: number;
}

/** One tenant's daily budget of tokens, shared by all processes. */
export interface TokenBudget {
  /** Waits while calls that are still running may use up the rest. */
  request(request: TokenRequest): Promise<TokenGrant | TokenRefusal>;
}

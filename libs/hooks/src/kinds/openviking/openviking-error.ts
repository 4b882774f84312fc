import type { Evidence } from '../../outcome.js';

/** A call that OpenViking refused, or that got no usable answer. The message holds no secret. */
export class OpenVikingError extends Error {
  override readonly name = 'OpenVikingError';

  constructor(
    message: string,
    readonly details: {
      evidence?: Evidence;
      /** OpenViking's own name for the error. Unset when something else answered, or nothing did. */
      code?: string;
      /** `maybe`: it may have been carried out. `running`: it may still be. */
      effect?: 'maybe' | 'running';
      retryAfterMs?: number;
    } = {},
  ) {
    super(message);
  }

  get status(): number | undefined {
    return this.details.evidence?.statusCode;
  }
}

/** For `catch`: a 404 becomes undefined. */
export function unlessMissing(error: unknown): undefined {
  if (error instanceof OpenVikingError && error.status === 404) return undefined;
  throw error;
}

/** Every error code of the API, with its HTTP status. Codes are stable: programs branch on them. */
export const PROBLEM_STATUS = {
  invalid_json: 400,
  invalid_request: 400,
  tenant_required: 400,
  unauthorized: 401,
  forbidden: 403,
  not_found: 404,
  method_not_allowed: 405,
  request_timeout: 408,
  already_exists: 409,
  idempotency_conflict: 409,
  limit_reached: 409,
  wrong_state: 409,
  precondition_failed: 412,
  too_large: 413,
  unsupported_media_type: 415,
  rate_limited: 429,
  headers_too_large: 431,
  internal: 500,
  bad_gateway: 502,
  unavailable: 503,
} as const;

export type ProblemCode = keyof typeof PROBLEM_STATUS;

export interface FieldError {
  path: string;
  message: string;
}

export interface ProblemOptions {
  errors?: FieldError[];
  retryAfterSeconds?: number;
  cause?: unknown;
}

/** An error to return to the API's caller. Its message says what was wrong and what to do. */
export class Problem extends Error {
  readonly code: ProblemCode;
  readonly errors?: FieldError[];
  readonly retryAfterSeconds?: number;

  constructor(code: ProblemCode, detail: string, options: ProblemOptions = {}) {
    super(detail, { cause: options.cause });
    this.code = code;
    this.errors = options.errors;
    this.retryAfterSeconds = options.retryAfterSeconds;
  }

  get status(): number {
    return PROBLEM_STATUS[this.code];
  }
}

/** Each message must name its field, since the detail is the messages joined. */
export function invalidFields(errors: FieldError[]): Problem {
  return new Problem('invalid_request', errors.map((error) => error.message).join('; '), { errors });
}

export function invalidField(path: string, message: string): Problem {
  return invalidFields([{ path, message }]);
}

export function rejectField(path: string, fault: string): never {
  throw invalidField(path, `${path} ${fault}`);
}

export function notFound(thing: string, id: string): Problem {
  return new Problem(
    'not_found',
    `no ${thing} ${JSON.stringify(id.slice(0, 200))} was found; list them to see which exist`,
  );
}

export function errorMessage(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

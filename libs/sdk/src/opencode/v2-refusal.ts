interface EffectModule {
  Effect: { succeed(value: unknown): unknown };
}

interface EffectHttpModule {
  HttpServerRespondable: { symbol: string };
  HttpServerResponse: { jsonUnsafe(body: unknown, options: { status: number }): unknown };
}

/**
 * An error that stops what the user asked for. Of a plain one, OpenCode 2 tells the user only "UnexpectedStatus: 500".
 * Its server sends the response that an error offers, and it lends plugins the library to make one with.
 */
export async function refusal(message: string): Promise<Error> {
  const error = new Error(message);
  try {
    const modules = await Promise.all(['effect', 'effect/http'].map((name) => import(/* @vite-ignore */ name)));
    const [{ Effect }, { HttpServerRespondable, HttpServerResponse }] = modules as [EffectModule, EffectHttpModule];
    const response = HttpServerResponse.jsonUnsafe({ _tag: 'InvalidRequestError', message }, { status: 400 });
    return Object.assign(error, { [HttpServerRespondable.symbol]: () => Effect.succeed(response) });
  } catch {
    // It is stopped all the same, and the reason is in OpenCode's log.
    return error;
  }
}

import { Json, errorMessage } from '#contracts';
import { CommandError } from '#contracts/command';

/** Above any server's limit, so that the error for deep JSON comes from the server and names the real limit. */
export const MAX_DEPTH = 1000;

export function parseJsonArgument(name: string, typed: string | undefined): Json | undefined {
  try {
    return typed === undefined ? undefined : Json.parse(typed, MAX_DEPTH, Infinity);
  } catch (error) {
    throw new CommandError(`${name} must be JSON, quoted for your shell as in '{"id":7}': ${errorMessage(error)}`);
  }
}

import { Json, messageOf } from '#contracts';
import { Failure } from './failure.js';

/** Deeper than any server is set to take, so that the server's own limit is the one that is named. */
export const MAX_DEPTH = 1000;

export function jsonArgument(name: string, typed: string | undefined): Json | undefined {
  try {
    return typed === undefined ? undefined : Json.parse(typed, MAX_DEPTH);
  } catch (error) {
    throw new Failure(`${name} must be JSON, quoted for your shell as in '{"id":7}': ${messageOf(error)}`);
  }
}

const MAX_NAME = 60;
const PLAIN_NAME = /^[\p{L}\p{N}_$-]+$/u;

/** Shortens a name from the caller's input for use in an error message. */
export function truncateName(name: string): string {
  return name.length > MAX_NAME ? `${name.slice(0, MAX_NAME).toWellFormed()}…` : name;
}

/** Shortens and quotes a name from the caller's input, so that it is safe to show and to store. */
export function quoteName(name: string): string {
  return JSON.stringify(truncateName(name));
}

/** `data.items`, `data.items[2]` or `data["odd key"]`. */
export function appendPath(parent: string, step: string | number): string {
  if (typeof step === 'number') return `${parent}[${step}]`;
  if (step.length > MAX_NAME || !PLAIN_NAME.test(step)) return `${parent}[${quoteName(step)}]`;
  return parent ? `${parent}.${step}` : step;
}

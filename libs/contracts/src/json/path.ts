const MAX_NAME = 60;
const PLAIN_NAME = /^[\p{L}\p{N}_$-]+$/u;

/** A caller's name, cut to a length that suits a message. */
export function truncateName(name: string): string {
  return name.length > MAX_NAME ? `${name.slice(0, MAX_NAME).toWellFormed()}…` : name;
}

/** A caller's name in quotes, safe to show and to store whatever it holds. */
export function quoteName(name: string): string {
  return JSON.stringify(truncateName(name));
}

/** `data.items`, `data.items[2]` or `data["odd key"]`. */
export function pathTo(parent: string, step: string | number): string {
  if (typeof step === 'number') return `${parent}[${step}]`;
  if (step.length > MAX_NAME || !PLAIN_NAME.test(step)) return `${parent}[${quoteName(step)}]`;
  return parent ? `${parent}.${step}` : step;
}

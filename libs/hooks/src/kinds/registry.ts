import type { Kind } from '../kind.js';
import { channelKind } from './channel.kind.js';
import * as kinds from './index.js';

/** The API and the dashboard list these first, in this order. Any other kind follows, by name. */
const FIRST = ['http', 'openviking', 'prompt', 'rule', 'script', 'agent', 'whitelist', 'reaction', 'echo', 'card'];

function rank({ name }: Kind): number {
  return FIRST.includes(name) ? FIRST.indexOf(name) : FIRST.length;
}

/** Every kind that a tenant can use. Validation and the OpenAPI document follow from this list. */
export const KINDS: readonly Kind[] = Object.values<Kind>(kinds).sort(
  (a, b) => rank(a) - rank(b) || (a.name < b.name ? -1 : 1),
);

export function getKind(name: string): Kind {
  const kind = name === channelKind.name ? channelKind : KINDS.find((candidate) => candidate.name === name);
  if (!kind) throw new Error(`this release has no hook kind "${name}"`);
  return kind;
}

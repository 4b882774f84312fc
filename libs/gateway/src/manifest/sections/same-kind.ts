import { invalidField } from '#contracts';

export function checkSameKind(entry: { kind: string }, stored?: { kind: string }): void {
  if (stored && entry.kind !== stored.kind) {
    throw invalidField('kind', `kind cannot be changed from ${stored.kind}; use a new name, and prune the old one`);
  }
}

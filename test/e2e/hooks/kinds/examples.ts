import { existsSync, readFileSync } from 'node:fs';
import { stringify } from '#contracts';
import { KINDS } from '#hooks';
import type { EventInput, HookInput } from '../../../support/tenant.js';
import type { Subject } from './fixture.js';

export interface Example {
  heading: string;
  hook: HookInput;
  event: EventInput;
  /** Part of the answer to the event, for a blocking hook; otherwise part of what arrives. */
  expected: object;
}

/** The examples on a kind's docs page, and the one that it declares itself. */
export function examplesOf(kind: string): Example[] {
  const { example, defaultMode, modes = [] } = KINDS.find(({ name }) => name === kind) ?? {};
  if (!example) return examplesInDocs(kind);
  const { config, event, expected } = JSON.parse(stringify(example));
  const hook = { kind, mode: defaultMode ?? modes[0], events: [event.type], config };
  return [...examplesInDocs(kind), { heading: 'its own', hook, event, expected }];
}

/** In docs/kinds/<kind>.md, each section whose heading starts with "Example" ends with those three JSON blocks. */
function examplesInDocs(kind: string): Example[] {
  const page = new URL(`../../../../docs/kinds/${kind}.md`, import.meta.url);
  if (!existsSync(page)) return [];
  const sections = readFileSync(page, 'utf8').split(/^#{2,3} /m);
  return sections
    .filter((section) => section.startsWith('Example'))
    .map((section) => {
      const heading = section.split('\n', 1)[0]!.trim();
      const blocks = [...section.matchAll(/^```json\r?\n(.*?)^```/gms)].map(([, text]) => JSON.parse(text!));
      if (blocks.length < 3) throw new Error(`"${heading}" in ${kind}.md needs a hook, an event and a result in JSON`);
      const [hook, event, expected] = blocks.slice(-3);
      return { heading, hook, event, expected };
    });
}

/** The example's hook, pointed at the stand-in, so that a test never calls an address from the docs. */
export function atStandIn(hook: HookInput, { url, config }: Subject): HookInput {
  const swapped = Object.entries(hook.config ?? {}).map(([field, value]) => {
    if (field === 'connection') return [field, (config as { connection?: string }).connection];
    if (typeof value !== 'string' || !/^https?:\/\//i.test(value)) return [field, value];
    if (!url) throw new Error(`the example has an address in config.${field}, so the fixture must give a url`);
    return [field, value.replace(/^https?:\/\/[^/?#]+/i, url)];
  });
  return { ...hook, config: Object.fromEntries(swapped) };
}

import { type HookEvent, Json } from '#contracts';
import { evaluatorOf } from './evaluate.js';
import { testsOn, textsIn } from './reads.js';
import { parseFilter } from './syntax.js';

/** Some fields of an event by their paths, as `{'actor.name': 'morning'}`. */
export type FieldValues = Record<string, string>;

/** A filter's tests of some fields alone, for finding out whether it depends on a name that they hold. */
export interface NameTests {
  /** The literal texts in them. */
  texts: string[];
  /** Whether some test tells the two apart. */
  differ: (before: FieldValues, after: FieldValues) => boolean;
}

/** `source` must be a filter that compiles. */
export function nameTestsOf(source: string, paths: string[]): NameTests {
  const tests = testsOn(parseFilter(source), ...paths);
  const texts = tests.flatMap(textsIn);
  const filters = tests.map((test) => evaluatorOf(test, false));
  return {
    texts,
    differ(before, after): boolean {
      const [first, second] = [eventWith(before), eventWith(after)];
      return filters.some((filter) => (filter(first) === true) !== (filter(second) === true));
    },
  };
}

/** The tests read nothing else of it. */
function eventWith(values: FieldValues): HookEvent {
  const event: Record<string, object> = { data: {}, metadata: {}, actor: {} };
  for (const [path, value] of Object.entries(values)) {
    const keys = path.split('.');
    const last = keys.pop() as string;
    let parent = event;
    for (const key of keys) parent = (parent[key] ??= {}) as Record<string, object>;
    Object.assign(parent, { [last]: value });
  }
  return { data: Json.of(event.data), metadata: Json.of(event.metadata), actor: event.actor } as HookEvent;
}

import { readFileSync } from 'node:fs';
import { BaseSequencer, type TestSpecification } from 'vitest/node';

/** They take far longer than their size suggests, which is all that Vitest knows of them in a new checkout. */
const LONG = [
  'test/e2e/server/operations.test.ts',
  'test/e2e/agents/run-faults.test.ts',
  'test/leaks/matrix.test.ts',
  'test/e2e/delivery/deliveries.test.ts',
];

/**
 * A long file that began last would leave the other workers idle. The files that share a worker's gateway follow the
 * others of their project, so that it does not run unused while those take their turn.
 */
export class LongFirst extends BaseSequencer {
  override async sort(files: TestSpecification[]): Promise<TestSpecification[]> {
    const sorted = await super.sort(files);
    const projects = [...new Set(sorted.map(({ project }) => project))];
    const turns = new Map(sorted.map((file) => [file, turnOf(file)]));
    return projects.flatMap((project) =>
      sorted.filter((file) => file.project === project).toSorted((a, b) => turns.get(a)! - turns.get(b)!),
    );
  }
}

function turnOf({ moduleId }: TestSpecification): number {
  if (LONG.some((path) => moduleId.endsWith(path))) return 0;
  return /useGateway\(\)|onBothBackends\(/.test(readFileSync(moduleId, 'utf8')) ? 2 : 1;
}

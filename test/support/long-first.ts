import { BaseSequencer, type TestSpecification } from 'vitest/node';

/** They take far longer than their size suggests, which is all that Vitest knows of them in a new checkout. */
const LONG = ['test/e2e/server/operations.test.ts', 'test/e2e/agents/run-faults.test.ts', 'test/leaks/matrix.test.ts'];

/** A long file that began last would leave the other workers idle. */
export class LongFirst extends BaseSequencer {
  override async sort(files: TestSpecification[]): Promise<TestSpecification[]> {
    const isLong = ({ moduleId }: TestSpecification) => LONG.some((path) => moduleId.endsWith(path));
    return (await super.sort(files)).toSorted((a, b) => Number(isLong(b)) - Number(isLong(a)));
  }
}

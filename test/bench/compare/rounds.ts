import type { Figure } from '../figures.js';
import type { Round } from './report.js';

/** Gives each contestant a trial in each round. One that fails does not stop the others. */
export async function runRounds<Contestant>(
  count: number,
  contestants: [name: string, Contestant][],
  runTrial: (contestant: Contestant) => Promise<Figure[]>,
): Promise<{ rounds: Round[]; failures: string[] }> {
  const rounds: Round[] = [];
  const failures: string[] = [];
  for (let number = 1; number <= count; number++) {
    const round: Round = {};
    // Every other round runs backwards, so that a steady drift favours nobody.
    for (const [name, contestant] of number % 2 ? contestants : contestants.toReversed()) {
      const startedAt = performance.now();
      try {
        round[name] = await runTrial(contestant);
        console.error(`Round ${number}: ${name} took ${Math.round((performance.now() - startedAt) / 1000)} s`);
      } catch (error) {
        failures.push(`${name} FAILED in round ${number}: ${(error as Error).message}`);
        console.error(failures.at(-1));
      }
    }
    rounds.push(round);
  }
  return { rounds, failures };
}

import type { Plan } from '#agent';

/** The plan with its texts as `redact` leaves them. */
export async function redactedPlan(
  { goal, steps }: Plan,
  redact: (texts: string[]) => Promise<string[]>,
): Promise<Plan> {
  const texts = (await redact([goal, ...steps.flatMap(({ title, description }) => [title, description])])).values();
  const next = (): string => texts.next().value as string;
  return { goal: next(), steps: steps.map((step) => ({ ...step, title: next(), description: next() })) };
}

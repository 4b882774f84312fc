/** For one filter. */
export const MAX_STEPS = 250_000;
/** For all the filters of one event. */
const SHARED_STEPS = 2 * MAX_STEPS;
/** Every filter gets this much whatever the others used, so that a costly one cannot silence the plain ones. */
export const RESERVED_STEPS = 250;

/** The work that the filters of one event share. */
export class FilterBudget {
  constructor(public used = 0) {}

  /** What the next filter may use. */
  get allowance(): number {
    return Math.min(MAX_STEPS, Math.max(SHARED_STEPS - this.used, RESERVED_STEPS));
  }
}

import { Decimal } from '#contracts';

/** The `wait` of a long poll. */
export function WaitSeconds(description: string, usual = 0): PropertyDecorator {
  return Decimal({ description, min: 0, max: 300, optional: true, default: usual });
}

export class WaitQuery {
  @WaitSeconds('Answer once it is settled, or after this many seconds.')
  wait?: number;
}

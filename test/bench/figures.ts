import { median } from './measures.js';
import type { Rig } from './rig.js';

/** Bounds hold for the ratio to the baseline when there is one, else for the value. */
export interface Target {
  atLeast?: number;
  atMost?: number;
  /** A value this low meets the target whatever its ratio. */
  orValueAtMost?: number;
}

export interface Figure {
  name: string;
  unit: string;
  value: number;
  baseline?: number;
  target?: Target;
}

export type Case = (rig: Rig) => Promise<Figure[]>;

export interface Result extends Figure {
  ratio?: number;
  met?: boolean;
  rounds: Pick<Figure, 'value' | 'baseline'>[];
}

/** The medians of one case's rounds. A ratio is the median of the rounds' own ratios. */
export function summarise(rounds: Figure[][]): Result[] {
  return rounds[0]!.map((figure, index) => {
    const taken = rounds.map((figures) => ({ value: figures[index]!.value, baseline: figures[index]!.baseline }));
    const result: Result = { ...figure, value: median(taken.map(({ value }) => value)), rounds: taken };
    if (figure.baseline !== undefined) {
      result.baseline = median(taken.map(({ baseline }) => baseline!));
      result.ratio = median(taken.map(({ value, baseline }) => value / baseline!));
    }
    if (figure.target) {
      const { atLeast = -Infinity, atMost = Infinity, orValueAtMost = -Infinity } = figure.target;
      const judged = result.ratio ?? result.value;
      result.met = (judged >= atLeast && judged <= atMost) || result.value <= orValueAtMost;
    }
    return result;
  });
}

export function table(results: Result[]): string {
  return columns(results.map(cells));
}

export function columns(rows: string[][]): string {
  const widths = rows[0]!.map((_, column) => Math.max(...rows.map((row) => row[column]!.length)));
  return rows
    .map((row) => `  ${row.map((cell, column) => cell.padEnd(widths[column]!)).join('  ')}`.trimEnd())
    .join('\n');
}

export function rounded(number: number): string {
  return number.toLocaleString('en-US', { maximumFractionDigits: number < 10 ? 2 : number < 100 ? 1 : 0 });
}

function cells({ name, unit, value, baseline, ratio, target = {}, met }: Result): string[] {
  const amount = (number: number) => `${rounded(number)} ${unit}`.trimEnd();
  const bound = (number: number) => (ratio === undefined ? amount(number) : `${number}×`);
  const wanted = [
    target.atLeast !== undefined && `at least ${bound(target.atLeast)}`,
    target.atMost !== undefined && `at most ${bound(target.atMost)}`,
    target.orValueAtMost !== undefined && `or ${amount(target.orValueAtMost)}`,
  ];
  return [
    name,
    baseline === undefined ? amount(value) : `${amount(value)} against ${amount(baseline)}`,
    ratio === undefined ? '' : `${ratio.toFixed(2)}×`,
    wanted.filter(Boolean).join(' '),
    met === undefined ? '' : met ? 'met' : 'MISSED',
  ];
}

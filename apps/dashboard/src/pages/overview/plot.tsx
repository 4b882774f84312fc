import type { ReactNode } from 'react';
import { ticksUpTo, timeTicks } from './scales.js';

export interface Series {
  name: string;
  colour: 'indigo' | 'teal' | 'amber' | 'red' | 'grey';
  /** One for each period. Null is a gap. */
  values: (number | null)[];
}

export interface ChartData {
  /** Bars are stacked. */
  shape: 'bars' | 'lines';
  series: Series[];
  starts: number[];
  periodMs: number;
  format: (value: number) => string;
}

export const LEFT = 52;
const [HEIGHT, TOP, BOTTOM] = [170, 8, 148];
const LABEL_WIDTH = 80;

export function Plot(props: ChartData & { width: number; active?: number }): ReactNode {
  const { shape, series, starts, periodMs, format, width, active } = props;
  const stacked = (at: number, count: number): number =>
    series.slice(0, count).reduce((sum, { values }) => sum + (values[at] ?? 0), 0);
  const tops = shape === 'bars' ? starts.map((_, at) => stacked(at, series.length)) : series.flatMap((s) => s.values);
  const ticks = ticksUpTo(Math.max(...tops.map(Number)));
  const slot = (width - LEFT) / starts.length;
  const x = (at: number): number => LEFT + slot * at;
  const y = (value: number): number => BOTTOM - ((BOTTOM - TOP) * value) / (ticks.at(-1) ?? 1);

  const bars = ({ values }: Series, layer: number): string[] =>
    values.map((value, at) => {
      if (!value) return '';
      const base = stacked(at, layer);
      // One failure among thousands still shows.
      const height = Math.max(1.5, y(base) - y(base + value));
      return `M${x(at + 0.12)} ${y(base)}v${-height}h${slot * 0.76}v${height}z`;
    });
  // A stroke of no length has round caps, so a lone value is a dot.
  const line = ({ values }: Series): string[] =>
    values.map((value, at) =>
      value === null ? '' : `${values[at - 1] == null ? 'M' : 'L'}${x(at + 0.5)} ${y(value)}h0`,
    );
  const dots = ({ values }: Series): string[] =>
    values.map((value, at) => {
      const stands = at === active || (values[at - 1] == null && values[at + 1] == null);
      return value !== null && stands ? `M${x(at + 0.5)} ${y(value)}h0` : '';
    });

  return (
    <svg width={width} height={HEIGHT} aria-hidden>
      {active !== undefined && (
        <rect className="chart-active" x={x(active)} y={TOP} width={slot} height={BOTTOM - TOP} />
      )}
      {ticks.map((tick) => (
        <g key={tick}>
          <line x1={LEFT} x2={width} y1={y(tick)} y2={y(tick)} />
          <text x={LEFT - 8} y={y(tick) + 4} textAnchor="end">
            {tick === 0 ? 0 : format(tick)}
          </text>
        </g>
      ))}
      {timeTicks(starts, periodMs, (width - LEFT) / LABEL_WIDTH).map(({ at, text }) => (
        <text key={at} x={Math.min(x(at + 0.5), width - 22)} y={HEIGHT - 4} textAnchor="middle">
          {text}
        </text>
      ))}
      {series.map((each, layer) => (
        <g key={each.name} data-colour={each.colour}>
          <path className={`chart-${shape}`} d={(shape === 'bars' ? bars(each, layer) : line(each)).join('')} />
          {shape === 'lines' && <path className="chart-lines chart-dots" d={dots(each).join('')} />}
        </g>
      ))}
    </svg>
  );
}

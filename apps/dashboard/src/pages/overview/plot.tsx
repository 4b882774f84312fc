import type { ReactNode } from 'react';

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

export const AXIS_WIDTH = 52;
const [HEIGHT, TOP, BOTTOM] = [170, 8, 148];
const LABEL_WIDTH = 80;

export function Plot(props: ChartData & { width: number; active?: number }): ReactNode {
  const { shape, series, starts, periodMs, format, width, active } = props;
  const stacked = (at: number, count: number): number =>
    series.slice(0, count).reduce((sum, { values }) => sum + (values[at] ?? 0), 0);
  const tops = shape === 'bars' ? starts.map((_, at) => stacked(at, series.length)) : series.flatMap((s) => s.values);
  const ticks = ticksUpTo(Math.max(...tops.map(Number)));
  const slot = (width - AXIS_WIDTH) / starts.length;
  const x = (at: number): number => AXIS_WIDTH + slot * at;
  const y = (value: number): number => BOTTOM - ((BOTTOM - TOP) * value) / (ticks.at(-1) ?? 1);

  const bars = ({ values }: Series, layer: number): string[] =>
    values.map((value, at) => {
      if (!value) return '';
      const base = stacked(at, layer);
      // A minimum height keeps one failure among thousands visible.
      const height = Math.max(1.5, y(base) - y(base + value));
      return `M${x(at + 0.12)} ${y(base)}v${-height}h${slot * 0.76}v${height}z`;
    });
  // A zero-length stroke with round caps draws a lone value as a dot.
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
          <line x1={AXIS_WIDTH} x2={width} y1={y(tick)} y2={y(tick)} />
          <text x={AXIS_WIDTH - 8} y={y(tick) + 4} textAnchor="end">
            {tick === 0 ? 0 : format(tick)}
          </text>
        </g>
      ))}
      {timeTicks(starts, periodMs, (width - AXIS_WIDTH) / LABEL_WIDTH).map(({ at, text }) => (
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

const DAY_MS = 86_400_000;
const STEPS = 4;

/** Round whole numbers from 0 to at least `highest`. */
function ticksUpTo(highest: number): number[] {
  const rough = Math.max(1, highest / STEPS);
  const magnitude = 10 ** Math.floor(Math.log10(rough));
  const step = magnitude * ([1, 2, 5].find((factor) => factor * magnitude >= rough) ?? 10);
  return Array.from({ length: Math.max(1, Math.ceil(highest / step)) + 1 }, (_, at) => at * step);
}

const CLOCK = { hour: 'numeric', minute: '2-digit' } as const;
const DATE = { month: 'short', day: 'numeric' } as const;
const [clock, date, both] = [CLOCK, DATE, { ...DATE, ...CLOCK }].map(
  (options) => new Intl.DateTimeFormat(undefined, options),
) as [Intl.DateTimeFormat, Intl.DateTimeFormat, Intl.DateTimeFormat];

/** At most `room` labels, on round times, so that they move with their periods as time passes. */
function timeTicks(starts: number[], periodMs: number, room: number): { at: number; text: string }[] {
  const byDate = starts.length * periodMs > DAY_MS;
  const strides = byDate ? [1, 2, 3, 5, 7, 14].map((days) => (days * DAY_MS) / periodMs) : [3, 6, 10, 12, 15, 20, 30];
  const stride = strides.find((each) => starts.length / each <= room) ?? starts.length;
  return starts.flatMap((start, at) => {
    const local = start - new Date(start).getTimezoneOffset() * 60_000;
    // Label a UTC day with the local date that covers most of it.
    const text = byDate ? date.format(start + periodMs / 2) : clock.format(start);
    return Math.round(local / periodMs) % stride === 0 ? [{ at, text }] : [];
  });
}

export function formatPeriod(start: number, periodMs: number): string {
  return both.formatRange(start, start + periodMs);
}

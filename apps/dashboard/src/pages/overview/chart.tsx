import { Table2 } from 'lucide-react';
import { type KeyboardEvent, type PointerEvent, type ReactNode, useCallback, useState } from 'react';
import { Button, Card, Table } from '../../ui/index.js';
import { AXIS_WIDTH, type ChartData, formatPeriod, Plot } from './plot.js';

type ChartProps = ChartData & { title: string; empty: string };

export function Chart({ title, empty, ...data }: ChartProps): ReactNode {
  const { series, starts, periodMs } = data;
  const [asTable, setAsTable] = useState(false);
  const filled = [...starts.keys()].filter((at) => series.some(({ values }) => values[at]));
  const toggle = filled.length > 0 && (
    <Button
      small
      variant="ghost"
      icon={Table2}
      aria-label={`${title} as a table`}
      aria-pressed={asTable}
      onClick={() => setAsTable(!asTable)}
    />
  );
  return (
    <Card title={title} actions={toggle}>
      {filled.length === 0 ? (
        <p className="chart-empty muted">{empty} in this range.</p>
      ) : asTable ? (
        <Table
          label={title}
          items={filled.toReversed()}
          keyOf={String}
          columns={[
            { title: 'Period', cell: (at) => formatPeriod(starts[at] ?? 0, periodMs) },
            ...series.map(({ name, values }) => ({
              title: name,
              right: true,
              cell: (at: number): string => formatValue(values[at], data),
            })),
          ]}
        />
      ) : (
        <InteractivePlot title={title} {...data} />
      )}
    </Card>
  );
}

function formatValue(value: number | null | undefined, { format }: ChartData): string {
  return value == null ? '–' : format(value);
}

/** Acts as a slider over the periods, for keyboards and screen readers. */
function InteractivePlot({ title, ...data }: ChartData & { title: string }): ReactNode {
  const { series, starts, periodMs } = data;
  const [width, setWidth] = useState(0);
  const [chosen, setChosen] = useState<number>();
  const measure = useCallback((element: HTMLDivElement) => {
    const observer = new ResizeObserver(() => setWidth(element.clientWidth));
    observer.observe(element);
    return (): void => observer.disconnect();
  }, []);
  const last = starts.length - 1;
  const at = Math.max(0, Math.min(chosen ?? last, last));
  const active = chosen === undefined ? undefined : at;
  const slot = (width - AXIS_WIDTH) / starts.length;
  const period = formatPeriod(starts[at] ?? 0, periodMs);
  const point = ({ clientX, currentTarget }: PointerEvent): void =>
    setChosen(Math.floor((clientX - currentTarget.getBoundingClientRect().left - AXIS_WIDTH) / slot));
  const press = (event: KeyboardEvent): void => {
    if (event.key === 'Escape') setChosen(undefined);
    const next = { ArrowLeft: at - 1, ArrowRight: at + 1, Home: 0, End: last }[event.key];
    if (next === undefined || event.altKey || event.metaKey) return;
    event.preventDefault();
    setChosen(next);
  };
  const tipWidth = 220;
  const beside = at > last / 2 ? AXIS_WIDTH + slot * at - tipWidth - 8 : AXIS_WIDTH + slot * (at + 1) + 8;
  return (
    <div>
      <div
        ref={measure}
        className="chart"
        role="slider"
        tabIndex={0}
        aria-label={title}
        aria-valuemin={0}
        aria-valuemax={last}
        aria-valuenow={at}
        aria-valuetext={`${period}: ${series.map(({ name, values }) => `${name} ${formatValue(values[at], data)}`).join(', ')}`}
        onPointerMove={point}
        onPointerDown={point}
        onPointerLeave={({ pointerType }) => pointerType === 'mouse' && setChosen(undefined)}
        onFocus={() => setChosen(at)}
        onBlur={() => setChosen(undefined)}
        onKeyDown={press}
      >
        {width > AXIS_WIDTH && <Plot {...data} width={width} active={active} />}
        {active !== undefined && (
          <div className="chart-tip" style={{ width: tipWidth, left: Math.max(0, Math.min(beside, width - tipWidth)) }}>
            <strong>{period}</strong>
            {series.map(({ name, colour, values }) => (
              <span key={name} className="chart-key" data-colour={colour}>
                {name} <b>{formatValue(values[at], data)}</b>
              </span>
            ))}
          </div>
        )}
      </div>
      <div className="chart-legend">
        {series.map(({ name, colour }) => (
          <span key={name} className="chart-key" data-colour={colour}>
            {name}
          </span>
        ))}
      </div>
    </div>
  );
}

import type { ReactNode } from 'react';
import { Choices, Field } from '../../ui/index.js';

const HOUR_MS = 3_600_000;
const SPANS: Record<string, number> = {
  'The last hour': HOUR_MS,
  'The last 24 hours': 24 * HOUR_MS,
  'The last 7 days': 7 * 24 * HOUR_MS,
  'The last 30 days': 30 * 24 * HOUR_MS,
  'All that are stored': Infinity,
};

export const DEFAULT_SPAN = 'The last 24 hours';

export function startOf(span: string): string {
  return new Date(Math.max(0, Date.now() - (SPANS[span] ?? 0))).toISOString();
}

interface SpanFieldProps {
  label?: string;
  span: string;
  onChange: (span: string) => void;
}

export function SpanField({ label = 'Events from', span, onChange }: SpanFieldProps): ReactNode {
  return (
    <Field label={label} path="since">
      {(control) => (
        <select {...control} value={span} onChange={({ target }) => onChange(target.value)}>
          <Choices choices={Object.keys(SPANS)} />
        </select>
      )}
    </Field>
  );
}

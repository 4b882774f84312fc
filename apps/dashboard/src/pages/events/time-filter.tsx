import { CalendarClock } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { Button, type Filters } from '../../ui/index.js';

const ENDS = [
  ['since', 'From'],
  ['until', 'Before'],
] as const;

/** The URL has UTC, so that a link means the same to everybody. The field has local time. */
function localOf(time = ''): string {
  const date = new Date(time);
  if (Number.isNaN(date.getTime())) return '';
  return new Date(date.getTime() - date.getTimezoneOffset() * 60_000).toISOString().slice(0, 16);
}

export function TimeFilter({ filters }: { filters: Filters<'since' | 'until'> }): ReactNode {
  const [asked, setAsked] = useState(false);
  if (!asked && !filters.values.since && !filters.values.until) {
    return (
      <Button icon={CalendarClock} onClick={() => setAsked(true)}>
        Time
      </Button>
    );
  }
  const fields = ENDS.map(([name, label]) => (
    <label key={name} className="time-filter">
      <span className="muted">{label}</span>
      <input
        type="datetime-local"
        max="9999-12-31T23:59"
        ref={(input) => {
          // Not while it is being typed in: a half-typed time has no value, and would be wiped.
          if (input && input !== document.activeElement) input.value = localOf(filters.values[name]);
        }}
        onChange={({ target }) => {
          setAsked(true);
          filters.set({ [name]: target.value >= '1970' ? new Date(target.value).toISOString() : undefined });
        }}
      />
    </label>
  ));
  return <div className="row">{fields}</div>;
}

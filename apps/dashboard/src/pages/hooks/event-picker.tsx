import { X } from 'lucide-react';
import { type KeyboardEvent, type ReactNode, useState } from 'react';
import { useGet } from '../../api/queries.js';
import type { ControlProps } from '../../ui/index.js';
import { useHookOptions } from './hook-parts.js';

const RECENT = { query: { limit: 50 } };
const SEPARATORS = /[\s,;、]+/;

/** The built-in types, those of the newest events, and the notices. */
export function useEventTypes(): string[] {
  const known = useHookOptions().data?.eventTypes ?? [];
  const seen = useGet('/v1/events', RECENT).data?.items.map(({ type }) => type) ?? [];
  const all = [...new Set([...known, ...seen])];
  return [...all.filter((type) => !isNotice(type)), ...all.filter(isNotice)];
}

function isNotice(type: string): boolean {
  return type.startsWith('hookline.');
}

function covers(pattern: string, type: string): boolean {
  if (pattern === type) return false;
  return pattern === '*' ? !isNotice(type) : pattern.endsWith('.*') && type.startsWith(pattern.slice(0, -1));
}

interface PickerProps {
  control: ControlProps;
  chosen: string[];
  onChange: (chosen: string[]) => void;
}

export function EventPicker({ control, chosen, onChange }: PickerProps): ReactNode {
  const [typed, setTyped] = useState('');
  const [browsing] = useState(chosen.length === 0);
  const families = Map.groupBy(useEventTypes(), (type) => `${type.split('.')[0]}.*`);
  const toggle = (type: string): void =>
    onChange(chosen.includes(type) ? chosen.filter((each) => each !== type) : [...chosen, type]);
  const add = (): void => {
    const names = typed
      .normalize('NFKC')
      .replaceAll(/["'[\]]/g, '')
      .split(SEPARATORS)
      .filter(Boolean);
    if (names.length > 0) onChange([...new Set([...chosen, ...names])]);
    setTyped('');
  };
  const onKeyDown = (event: KeyboardEvent): void => {
    if (!['Enter', ','].includes(event.key) || event.nativeEvent.isComposing) return;
    event.preventDefault();
    add();
  };
  const option = (type: string, label = type): ReactNode => {
    const covered = chosen.some((pattern) => covers(pattern, type)) && !chosen.includes(type);
    return (
      <label key={type}>
        <input
          type="checkbox"
          aria-label={type}
          checked={covered || chosen.includes(type)}
          disabled={covered}
          onChange={() => toggle(type)}
        />
        <code>{label}</code>
      </label>
    );
  };
  return (
    <>
      <div className="event-chips">
        {chosen.map((type) => (
          <button key={type} type="button" aria-label={`Remove ${type}`} onClick={() => toggle(type)}>
            <code>{type}</code>
            <X />
          </button>
        ))}
        <input
          {...control}
          value={typed}
          placeholder="A type, or a pattern: order.*"
          autoComplete="off"
          autoCapitalize="off"
          spellCheck={false}
          onChange={({ target }) => setTyped(target.value)}
          onKeyDown={onKeyDown}
          onBlur={add}
        />
      </div>
      <details open={browsing}>
        <summary>Choose from the known types</summary>
        <div className="event-families">
          <div>{option('*', '* (all but hookline.*)')}</div>
          {[...families].map(([pattern, types]) => (
            <div key={pattern}>
              {types.length > 1 && option(pattern)}
              {types.map((type) => option(type, type.replace(/^hookline/, '')))}
            </div>
          ))}
        </div>
      </details>
    </>
  );
}

import { type Override, readList, type SchemaFormState, writeDuration, writeList } from '../../schema-form/index.js';
import { sentence } from '../../ui/index.js';
import { EventPicker } from './event-picker.js';
import { type Kind, type Mode, MODES } from './hook.js';

/** The fields that only some modes have. */
const MODES_OF: Record<string, Mode[]> = {
  shadow: ['blocking'],
  onFailure: ['blocking'],
  paused: ['sync', 'async'],
  verdicts: ['sync', 'async'],
  retryDelaysMs: ['sync', 'async'],
  ordered: ['async'],
  rateLimit: ['async'],
};
/** Those of them that the API refuses in another mode. */
const REFUSED_ELSEWHERE = ['shadow', 'onFailure', 'paused', 'ordered', 'rateLimit'];
/** Parts of a rule's answer that few rules give. */
const RARE = ['block', 'data', 'metadata', 'reply', 'context', 'expiresInMs'].map((name) => `config.${name}`);

export function unusedIn(mode: Mode | ''): string[] {
  return Object.keys(MODES_OF).filter((path) => !mode || !MODES_OF[path]?.includes(mode));
}

function changeMode(form: SchemaFormState, kind: Kind, mode: Mode): void {
  const [before, after] = [unusedIn(form.draft('mode') as Mode), unusedIn(mode)];
  form.setDraft('mode', mode);
  for (const { path, start } of form.slots.filter((slot) => REFUSED_ELSEWHERE.includes(slot.path))) {
    if (after.includes(path)) form.setDraft(path, '');
    else if (before.includes(path)) form.setDraft(path, start);
  }
  if (kind.modes.find((each) => each.mode === mode)?.ordered) form.setDraft('ordered', 'true');
}

/** Where a hook's form differs from what the schema alone would draw. */
export function fieldsOf(form: SchemaFormState, kind: Kind, filterError?: string | null): Record<string, Override> {
  const defaults = kind.modes.find(({ mode }) => mode === form.draft('mode'));
  const isUnset = (path: string): boolean => form.slots.some((slot) => slot.path === path && slot.start === '');
  return {
    ...(kind.name === 'rule' && Object.fromEntries(RARE.filter(isUnset).map((path) => [path, { main: false }]))),
    ...(defaults && {
      timeoutMs: { placeholder: writeDuration(defaults.timeoutMs), hint: 'For one call.' },
      priority: { placeholder: String(defaults.priority) },
      concurrency: { placeholder: String(defaults.concurrency) },
      onFailure: { placeholder: `Default (${defaults.onFailure})`, hint: 'The verdict when it gives no answer.' },
    }),
    shadow: { hint: 'Run and trace it, but change nothing. A safe way to start.' },
    verdicts: { hint: 'Only events with these verdicts are delivered.' },
    mode: {
      hint: '',
      required: true,
      render: ({ text, control }) => (
        <div className="hook-modes" role="radiogroup" aria-label="Mode" aria-describedby={control['aria-describedby']}>
          {kind.modes.map(({ mode }) => (
            <label key={mode}>
              <input type="radio" name="mode" checked={text === mode} onChange={() => changeMode(form, kind, mode)} />
              <strong>{mode}</strong>
              <span className="muted">{MODES[mode]}</span>
            </label>
          ))}
        </div>
      ),
    },
    events: {
      hint: '',
      render: ({ text, onChange, control }) => (
        <EventPicker control={control} chosen={readList(text)} onChange={(types) => onChange(writeList(types))} />
      ),
    },
    filter: {
      error: filterError ? sentence(filterError) : undefined,
      placeholder: "e.g. data.tool.name == 'Bash'",
    },
  };
}

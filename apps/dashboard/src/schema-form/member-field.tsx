import { Plus, X } from 'lucide-react';
import type { ReactNode } from 'react';
import { Button, type ControlProps, Field, FieldError, inFormWords, isWithin, Prose, Switch } from '../ui/index.js';
import { Checks, Line, Lines, MapInput, Picker, SecretInput, Select } from './controls.js';
import { type Draft, draftOf, type Drafts, type Entry, type Faults, HIDDEN, NULL } from './drafts.js';
import type { Member } from './shapes.js';
import { writeDuration } from './typed.js';
import type { Override } from './use-schema-form.js';

interface MemberProps {
  member: Member;
  path: string;
  draft: Draft;
  /** Its draft before any edit. */
  start?: Draft;
  faults: Faults;
  /** Of the form's fields, by path. */
  labels: ReadonlyMap<string, string>;
  /** What it was changed to elsewhere, while the form was being edited. */
  newer?: Draft;
  override?: Override;
  onChange: (draft: Draft) => void;
}

export function MemberField(props: MemberProps): ReactNode {
  const { member, path, draft, faults, labels, newer, override = {}, onChange } = props;
  const { shape, usual } = member;
  const { required = member.required } = override;
  const { label = member.label, hint: help = member.hint && <Prose text={member.hint} /> } = override;
  const hint =
    newer === undefined ? (
      help
    ) : (
      <>
        <Newer draft={newer} /> {help}
      </>
    );
  if ('members' in shape) return <Group {...props} members={shape.members} label={label} hint={hint} />;
  const refused = Object.entries(faults)
    .filter(([at]) => isWithin(at, path))
    .map(([at, message]) => inFormWords({ path: at, message }, { path, label }, labels))
    .join('; ');
  const isDuration = (shape.type === 'list' ? shape.item : shape).type === 'duration';
  const error = (isDuration ? withUnits(refused) : refused) || override.error;
  if (shape.type === 'flag' && !override.render) {
    const checked = draft ? draft === 'true' : usual === true;
    return (
      <div>
        <Switch label={label} hint={hint} checked={checked} onChange={(on) => onChange(String(on))} />
        {error && <FieldError path={path}>{error}</FieldError>}
      </div>
    );
  }
  return (
    <Field label={label} path={path} hint={hint} optional={!required} error={error}>
      {(control) =>
        override.render ? (
          override.render({ text: draft as string, onChange, control })
        ) : (
          <Control {...props} control={control} label={label} />
        )
      }
    </Field>
  );
}

function Newer({ draft }: { draft: Draft }): ReactNode {
  const text = typeof draft === 'string' && (draft ? ` to “${draft}”` : ' to nothing');
  return <strong className="field-newer">Changed elsewhere{text}.</strong>;
}

/** The API states a duration's limits in milliseconds. */
function withUnits(message: string): string {
  return message.replaceAll(/(?<=(?:least|most|from|to|and|between) )\d+\b(?! ?(?:ms|items?))/g, (ms) =>
    writeDuration(Number(ms)),
  );
}

function Control(props: MemberProps & { control: ControlProps; label: string }): ReactNode {
  const { member, draft, override = {}, control, label, onChange } = props;
  const { name, shape, required, hint } = member;
  if (shape.type === 'map') return <MapInput {...{ control, label, onChange }} entries={(draft || []) as Entry[]} />;
  const shown = (key: 'usual' | 'example'): string => draftOf(shape, member, key) as string;
  const [usual, example] = [shown('usual'), shown('example') || (shape.type === 'duration' ? '30 s' : '')];
  const placeholder = override.placeholder ?? (usual || (example && `e.g. ${example}`));
  const text = { control, text: draft as string, placeholder, onChange };
  const unchosen = override.placeholder ?? (required ? 'Choose…' : usual ? `Default (${usual})` : 'Not set');
  const single = shape.type === 'list' ? shape.item : shape;
  const choices = override.choices ?? (single.type === 'choice' ? single.values : undefined);
  if (shape.type === 'list') {
    if (choices) return <Checks {...text} label={label} placeholder={usual} choices={choices} />;
    return <Lines {...text} short placeholder={placeholder || 'With commas between'} />;
  }
  if (choices) return <Select {...text} placeholder={unchosen} choices={choices} />;
  if (name === 'agent' || /(^c|C)onnection$/.test(name))
    return <Picker {...text} placeholder={unchosen} of={name === 'agent' ? name : 'connection'} hint={hint} />;
  if (shape.type === 'secret')
    return (
      <SecretInput
        {...text}
        required={required}
        isStored={props.start === HIDDEN}
        isMade={hint.includes('One is made')}
      />
    );
  if (shape.type === 'json')
    return <Lines {...text} code={!shape.orText} placeholder={placeholder || (shape.orText ? '' : 'JSON')} />;
  if (shape.type === 'text' && (shape.lines || text.text.includes('\n'))) return <Lines {...text} code={shape.code} />;
  return <Line {...text} />;
}

/** An object, or a list of them. */
function Group(props: MemberProps & { members: Member[]; label: string; hint: ReactNode }): ReactNode {
  const { member, members, path, draft, faults, labels, label, hint, onChange } = props;
  const many = member.shape.type === 'objects';
  const items = (typeof draft === 'string' ? [] : [draft].flat()) as Drafts[];
  const setItems = (next: Drafts[]): void => onChange(many ? next : (next[0] ?? ''));
  return (
    <fieldset className="entries">
      <legend>{label}</legend>
      {hint && <p className="field-notes muted">{hint}</p>}
      {items.map((item, at) => (
        <div key={at} className="entry stack" role="group" aria-label={`${label} ${at + 1}`}>
          {members.map((each) => (
            <MemberField
              key={each.name}
              member={each}
              path={`${path}${many ? `[${at}]` : ''}.${each.name}`}
              draft={item[each.name] ?? ''}
              faults={faults}
              labels={labels}
              onChange={(next) => setItems(items.with(at, { ...item, [each.name]: next }))}
            />
          ))}
          <Button
            small
            variant="ghost"
            icon={X}
            aria-label={`Remove ${label} ${at + 1}`}
            onClick={() => setItems(items.toSpliced(at, 1))}
          />
        </div>
      ))}
      {(many || items.length === 0) && (
        <div className="row">
          <Button small icon={Plus} aria-label={`Add to ${label}`} onClick={() => setItems([...items, {}])}>
            Add
          </Button>
          {!many && member.nullable && (
            <Button small aria-pressed={draft === NULL} onClick={() => onChange(draft === NULL ? '' : NULL)}>
              Set to null
            </Button>
          )}
        </div>
      )}
      {[path, ...items.map((_, at) => `${path}[${at}]`)]
        .filter((at) => faults[at])
        .map((at) => (
          <FieldError key={at} path={at}>
            {inFormWords({ path: at, message: faults[at] as string }, { path, label }, labels)}
          </FieldError>
        ))}
    </fieldset>
  );
}

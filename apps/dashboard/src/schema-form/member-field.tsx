import { Plus, X } from 'lucide-react';
import type { ReactNode } from 'react';
import { Button, type ControlProps, Field, Prose, Switch } from '../ui/index.js';
import { Checks, Line, Lines, MapInput, Picker, SecretInput, Select } from './controls.js';
import { type Draft, draftOf, type Drafts, type Entry, type Faults, NULL } from './drafts.js';
import type { Member } from './shapes.js';
import { isWithin, type Override } from './use-schema-form.js';

interface MemberProps {
  member: Member;
  path: string;
  draft: Draft;
  faults: Faults;
  override?: Override;
  onChange: (draft: Draft) => void;
}

export function MemberField(props: MemberProps): ReactNode {
  const { member, path, draft, faults, override = {}, onChange } = props;
  const { shape, usual } = member;
  const { required = member.required } = override;
  const { label = member.label, hint = member.hint && <Prose text={member.hint} /> } = override;
  if ('members' in shape) return <Group {...props} members={shape.members} label={label} hint={hint} />;
  const fault = Object.entries(faults).find(([at]) => isWithin(at, path))?.[1];
  // The API calls a field by its path, which the form does not show.
  const error = fault?.startsWith(`${path} `) ? label + fault.slice(path.length) : (fault ?? override.error);
  if (shape.type === 'flag' && !override.render) {
    const checked = draft ? draft === 'true' : usual === true;
    return (
      <div>
        <Switch label={label} hint={hint} checked={checked} onChange={(on) => onChange(String(on))} />
        {error && <p className="field-notes field-error">{error}</p>}
      </div>
    );
  }
  return (
    <Field label={label} hint={hint} optional={!required} error={error}>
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
  if (shape.type === 'secret') return <SecretInput {...text} required={required} />;
  if (shape.type === 'json')
    return <Lines {...text} code={!shape.orText} placeholder={placeholder || (shape.orText ? '' : 'JSON')} />;
  if (shape.type === 'text' && (shape.lines || text.text.includes('\n'))) return <Lines {...text} code={shape.code} />;
  return <Line {...text} />;
}

/** An object, or a list of them. */
function Group(props: MemberProps & { members: Member[]; label: string; hint: ReactNode }): ReactNode {
  const { member, members, path, draft, faults, label, hint, onChange } = props;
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
          <p key={at} className="field-notes field-error">
            {faults[at]}
          </p>
        ))}
    </fieldset>
  );
}

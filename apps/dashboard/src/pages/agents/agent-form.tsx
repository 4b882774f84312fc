import { type ReactNode, useState } from 'react';
import { toolPatternMatches, wordsMatcher } from '#contracts/display';
import type { Schemas } from '#sdk';
import { call } from '../../api/client.js';
import { useGet } from '../../api/queries.js';
import { type FieldOverride, readList, SchemaForm, writeList } from '../../schema-form/index.js';
import { Badge, Callout, type ControlProps, Loaded } from '../../ui/index.js';

const ORDER = ['name', 'connection', 'model', 'instructions', 'tools'];
const FIELDS: Record<string, FieldOverride> = {
  connection: { hint: 'The provider of the model.' },
  tools: {
    hint: 'Tick them, or type names and patterns with *.',
    render: (field) => <ToolPicker {...field} />,
  },
};

interface AgentFormProps {
  stored?: Schemas['Agent'];
  initial?: object;
  onDone: (saved: Schemas['SavedAgent']) => unknown;
  onCancel?: () => void;
}

export function AgentForm({ stored, ...rest }: AgentFormProps): ReactNode {
  const save = (body: never): Promise<Schemas['SavedAgent']> =>
    stored
      ? call('patch', '/v1/agents/{id}', { params: { path: { id: stored.id } }, body })
      : call('post', '/v1/agents', { body });
  return (
    <SchemaForm
      schema="CreateAgent"
      stored={stored}
      order={ORDER}
      fields={FIELDS}
      save={save}
      done={stored ? 'Agent saved' : 'Agent created'}
      {...rest}
    />
  );
}

type Tool = Schemas['CatalogTool'];

const SOURCES = { server: 'Built in', http: 'Your tools', mcp: 'MCP', device: 'On devices' };

interface ToolPickerProps {
  text: string;
  onChange: (text: string) => void;
  control: ControlProps;
}

/** A text field for tool names and patterns, and the catalog with a tick for each tool that they match. */
function ToolPicker({ text, onChange, control }: ToolPickerProps): ReactNode {
  const catalog = useGet('/v1/tool-catalog');
  const [search, setSearch] = useState('');
  const listed = tryReadList(text);
  const fits = ({ name, description }: Tool): boolean => wordsMatcher(search)(`${name} ${description}`);

  function row({ name, description, readOnly }: Tool): ReactNode {
    const named = listed?.includes(name) ?? false;
    const pattern = listed?.find((each) => each !== name && toolPatternMatches(each, name));
    return (
      <label key={name} className="bar" title={description}>
        <input
          type="checkbox"
          aria-label={name}
          checked={named || pattern !== undefined}
          disabled={!listed || (!named && pattern !== undefined)}
          onChange={() =>
            listed && onChange(writeList(named ? listed.filter((each) => each !== name) : [...listed, name]))
          }
        />
        <code>{name}</code>
        <span className="muted truncate">{pattern ? `Through ${pattern}` : description}</span>
        {!readOnly && <Badge tone="warning">side effects</Badge>}
      </label>
    );
  }

  return (
    <>
      <input
        {...control}
        className="mono"
        placeholder="None"
        autoComplete="off"
        spellCheck={false}
        value={text}
        onChange={({ target }) => onChange(target.value)}
      />
      <div className="tool-picker">
        <input
          type="search"
          aria-label="Find in the catalog"
          placeholder="Find in the catalog"
          value={search}
          onChange={({ target }) => setSearch(target.value)}
          onKeyDown={(event) => event.key === 'Enter' && event.preventDefault()}
        />
        <Loaded query={catalog}>
          {({ items, unreachable }) => {
            const found = items.filter(fits);
            return (
              <div className="stack tool-groups">
                {unreachable.map(({ connection, detail }) => (
                  <Callout key={connection} tone="warning">
                    The tools of {connection} are missing: {detail}
                  </Callout>
                ))}
                {[...new Set(found.map(groupLabel))].toSorted().map((group) => (
                  <fieldset key={group}>
                    <legend>{group}</legend>
                    {found.filter((tool) => groupLabel(tool) === group).map(row)}
                  </fieldset>
                ))}
                {found.length === 0 && <p className="muted">No tool matches.</p>}
              </div>
            );
          }}
        </Loaded>
      </div>
    </>
  );
}

function groupLabel({ source, connection }: Tool): string {
  return connection ? `${SOURCES[source]}: ${connection}` : SOURCES[source];
}

/** Undefined if the text is invalid. The form reports that on submit. */
function tryReadList(text: string): string[] | undefined {
  try {
    return readList(text);
  } catch {
    return undefined;
  }
}

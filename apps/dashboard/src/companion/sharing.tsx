import { AppWindow, Folder, FolderPlus, Globe, type LucideIcon, Monitor, Power, X } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { Badge, Button, sentenceCase, Status } from '../ui/index.js';
import { type CompanionView, sendAction } from './desktop-agent.js';

export function SharingPane({ view }: { view: CompanionView }): ReactNode {
  const shared = (kind: string): string[] => view.sources.map(({ id }) => id).filter((id) => id.startsWith(kind));
  // A folder that is switched off keeps its row, to be switched on again.
  const [folders, setFolders] = useState<string[]>([]);
  const added = shared('file:').filter((id) => !folders.includes(id));
  if (added.length > 0) setFolders([...folders, ...added]);
  const windows = [...new Set([...view.windows.map(({ id }) => `app:${id}`), ...shared('app:')])];
  const rows = (ids: string[]): ReactNode => ids.map((id) => <SourceRow key={id} {...getSourceInfo(id, view)} />);
  return (
    <div className="stack sharing">
      <section aria-labelledby="windows">
        <h2 id="windows">Windows</h2>
        <div className="sources">
          {rows(windows)}
          {windows.length === 0 && <p className="source muted">No other window is open.</p>}
        </div>
      </section>
      <section aria-labelledby="context">
        <h2 id="context">Other context</h2>
        <div className="sources">
          {rows(['desktop', 'browser', ...folders])}
          <AddFolder />
        </div>
      </section>
      <AllowedTools view={view} />
      <footer>
        <span className="muted">{view.hotkey && `${view.hotkey} shows and hides this window.`}</span>
        <Button small variant="ghost" icon={Power} onClick={() => void sendAction({ action: 'quit' })}>
          Quit
        </Button>
      </footer>
    </div>
  );
}

function SourceRow({ id, label, detail, icon: Icon, colour, state, error }: SourceInfo): ReactNode {
  const isOn = state !== undefined;
  return (
    <label className="source">
      <span className="source-icon" style={{ borderColor: colour, color: colour }}>
        <Icon />
      </span>
      <span className="source-text">
        <strong className="truncate" title={label}>
          {label}
        </strong>
        <span className={error ? 'field-error' : 'muted truncate'} title={detail}>
          {error ? sentenceCase(error) : detail}
        </span>
      </span>
      {isOn && <Status value={state} />}
      <span className="switch">
        <input
          type="checkbox"
          role="switch"
          aria-label={label}
          aria-checked={isOn}
          checked={isOn}
          onChange={() => void sendAction({ action: isOn ? 'disconnect' : 'connect', source: id })}
        />
      </span>
    </label>
  );
}

function AddFolder(): ReactNode {
  const [path, setPath] = useState('');
  async function add(): Promise<void> {
    // A file manager's "Copy as path" adds quotes.
    const source = `file:${path.trim().replace(/^(["'])(.*)\1$/, '$2')}`;
    if (await sendAction({ action: 'connect', source })) setPath('');
  }
  return (
    <form className="source" onSubmit={(event) => (event.preventDefault(), void add())}>
      <input
        required
        aria-label="Folder"
        placeholder="A folder, such as ~/notes"
        spellCheck={false}
        value={path}
        onChange={({ target }) => setPath(target.value)}
      />
      <Button type="submit" icon={FolderPlus}>
        Add
      </Button>
    </form>
  );
}

function AllowedTools({ view: { allowed, folders, unavailable } }: { view: CompanionView }): ReactNode {
  return (
    <section aria-labelledby="tools">
      <h2 id="tools">Allowed tools</h2>
      <div className="row">
        {allowed.map((group) => (
          <Badge key={group} tone="info">
            {group}
          </Badge>
        ))}
      </div>
      <p className="muted">
        {allowed.length === 0 && 'None. '}
        {folders.length > 0 && `Files only under ${folders.join(', ')}. `}
        They are chosen at the start, with <code>--allow-dir</code> and the like.
      </p>
      {Object.entries(unavailable).map(([part, why]) => (
        <p key={part} className="muted">
          <strong>{part}</strong> cannot work here: {why}
        </p>
      ))}
    </section>
  );
}

/** The strip above the chat that shows what the agent can see. */
export function SharedSources({ view }: { view: CompanionView }): ReactNode {
  const rows = view.sources.map(({ id }) => getSourceInfo(id, view));
  return (
    <div className="row shared-strip" role="group" aria-label="Shared">
      <span className="muted">{rows.length === 0 ? 'Nothing is shared' : view.paused ? 'Paused' : 'Shared'}</span>
      {rows.map(({ id, label, icon: Icon, colour, state, error }) => (
        <span
          key={id}
          className="shared-chip"
          data-state={state}
          title={error ?? label}
          style={{ borderColor: colour }}
        >
          <Icon color={colour} />
          <span className="truncate">{label}</span>
          <button
            type="button"
            aria-label={`Stop sharing ${label}`}
            onClick={() => void sendAction({ action: 'disconnect', source: id })}
          >
            <X />
          </button>
        </span>
      ))}
    </div>
  );
}

/** A source that is shared, or could be. */
interface SourceInfo {
  id: string;
  label: string;
  detail: string;
  icon: LucideIcon;
  colour?: string;
  /** Unset unless it is switched on. */
  state?: string;
  error?: string;
}

function getSourceInfo(id: string, view: CompanionView): SourceInfo {
  const source = view.sources.find((each) => each.id === id);
  return {
    id,
    ...describeSource(id, view),
    state: source && view.paused ? 'paused' : source?.state,
    error: source?.error,
  };
}

function describeSource(id: string, { windows }: CompanionView): Omit<SourceInfo, 'id'> {
  if (id === 'desktop') return { label: 'Desktop', detail: 'All window titles', icon: Monitor };
  if (id === 'browser') return { label: 'Browser', detail: 'The open page', icon: Globe };
  if (id.startsWith('file:')) {
    const path = id.slice('file:'.length);
    return { label: path.split(/[/\\]/).at(-1) || path, detail: path, icon: Folder };
  }
  const window = windows.find((each) => `app:${each.id}` === id);
  if (!window) return { label: 'A window', detail: 'Untitled, or hidden by the deny list', icon: AppWindow };
  return { label: window.title, detail: window.displayName, icon: AppWindow, colour: window.colour };
}

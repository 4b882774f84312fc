import { Pause, Play, Unplug } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { ApiError } from '../api/client.js';
import { Badge, Button, Callout, Empty, Loading, sentence } from '../ui/index.js';
import { ChatPane } from './chat-pane.js';
import { Connector } from './connector.js';
import { act, useView } from './local.js';
import { SharedStrip } from './shared-strip.js';
import { SharingPane } from './sharing-pane.js';

const LINKS = {
  online: { label: 'Connected', tone: 'success' },
  connecting: { label: 'Connecting', tone: 'info' },
  offline: { label: 'No link', tone: 'danger' },
  stopped: { label: 'Stopped', tone: 'neutral' },
} as const;

export function Companion(): ReactNode {
  const { view, error } = useView();
  const [pane, setPane] = useState<'Chat' | 'Sharing'>('Chat');
  if (error) {
    return (
      <Empty title="This window has lost its desktop agent" icon={Unplug}>
        {error instanceof ApiError && `${sentence(error.message)} `}
        Close it, and run <code>hookline desktop --companion</code>.
      </Empty>
    );
  }
  if (!view) return <Loading />;
  const { link, paused } = view;
  return (
    <div className="companion">
      <header>
        <h1 title={link.url}>{view.name}</h1>
        <span role="status">
          <Badge tone={LINKS[link.state].tone}>{LINKS[link.state].label}</Badge>
        </span>
        <Button
          small
          variant={paused ? 'primary' : 'plain'}
          icon={paused ? Play : Pause}
          onClick={() => void act({ action: paused ? 'resume' : 'pause' })}
        >
          {paused ? 'Resume' : 'Pause'}
        </Button>
      </header>
      <nav aria-label="Panes">
        {(['Chat', 'Sharing'] as const).map((name) => (
          <button key={name} type="button" aria-current={name === pane} onClick={() => setPane(name)}>
            {name}
          </button>
        ))}
        <Connector pointing={view.pointing} onPick={() => setPane('Sharing')} />
      </nav>
      {link.state === 'offline' && (
        <Callout tone="danger">
          No link to {link.url} ({link.reason}). Trying again.
        </Callout>
      )}
      {paused && <Callout tone="warning">Paused: nothing is shared, and no tool runs.</Callout>}
      {view.notices.map((notice) => (
        <Callout key={notice} tone="warning">
          {notice}
        </Callout>
      ))}
      {/* Both stay, so that a draft or a folder that was switched off is not lost. */}
      <main hidden={pane !== 'Chat'}>
        <SharedStrip view={view} />
        <ChatPane link={link} />
      </main>
      <main hidden={pane !== 'Sharing'}>
        <SharingPane view={view} />
      </main>
    </div>
  );
}

import { Crosshair, Pause, Play, Unplug } from 'lucide-react';
import { type PointerEvent, type ReactNode, useRef, useState } from 'react';
import { ApiError } from '../api/client.js';
import { Badge, Button, Callout, Empty, Loading, sentenceCase } from '../ui/index.js';
import { ChatPane } from './chat-pane.js';
import { sendAction, useCompanionView } from './desktop-agent.js';
import { SharedSources, SharingPane } from './sharing.js';

const CONNECTION_BADGES = {
  online: { label: 'Connected', tone: 'success' },
  connecting: { label: 'Connecting', tone: 'info' },
  offline: { label: 'No link', tone: 'danger' },
  stopped: { label: 'Stopped', tone: 'neutral' },
} as const;

export function Companion(): ReactNode {
  const { view, error } = useCompanionView();
  const [pane, setPane] = useState<'Chat' | 'Sharing'>('Chat');
  if (error) {
    return (
      <Empty title="This window has lost its desktop agent" icon={Unplug}>
        {error instanceof ApiError && `${sentenceCase(error.message)} `}
        Close it, and run <code>hookline desktop --companion</code>.
      </Empty>
    );
  }
  if (!view) return <Loading />;
  const { link, paused } = view;
  return (
    <div className="companion">
      <header className="bar">
        <h1 className="truncate" title={link.url}>
          {view.name}
        </h1>
        <span role="status">
          <Badge tone={CONNECTION_BADGES[link.state].tone}>{CONNECTION_BADGES[link.state].label}</Badge>
        </span>
        <Button
          small
          variant={paused ? 'primary' : 'plain'}
          icon={paused ? Play : Pause}
          onClick={() => void sendAction({ action: paused ? 'resume' : 'pause' })}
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
        <WindowPicker pointing={view.pointing} onPick={() => setPane('Sharing')} />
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
      {/* Both panes stay mounted, so that a draft or a folder that was switched off is not lost. */}
      <main hidden={pane !== 'Chat'}>
        <SharedSources view={view} />
        <ChatPane link={link} />
      </main>
      <main hidden={pane !== 'Sharing'}>
        <SharingPane view={view} />
      </main>
    </div>
  );
}

const DRAG_PIXELS = 4;

/**
 * Starts a drag onto another window. The desktop agent tracks the drag, since a page sees nothing outside its own
 * window. A plain click or Enter calls `onPick`.
 */
function WindowPicker({ pointing, onPick }: { pointing: boolean; onPick: () => void }): ReactNode {
  const pressedAt = useRef<{ x: number; y: number }>(undefined);
  function press({ button, currentTarget, pointerId, screenX, screenY }: PointerEvent): void {
    if (button !== 0) return;
    pressedAt.current = { x: screenX, y: screenY };
    currentTarget.setPointerCapture(pointerId);
    void sendAction({ action: 'point' });
  }
  return (
    <Button
      small
      icon={Crosshair}
      data-connector
      aria-pressed={pointing}
      onPointerDown={press}
      onClick={({ detail, screenX, screenY }) => {
        const from = detail > 0 && pressedAt.current;
        if (!from || Math.hypot(screenX - from.x, screenY - from.y) < DRAG_PIXELS) onPick();
      }}
    >
      {pointing ? 'Release on a window; Esc cancels' : 'Drag to a window'}
    </Button>
  );
}

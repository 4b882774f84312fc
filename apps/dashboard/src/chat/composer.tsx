import { ArrowUp, Square } from 'lucide-react';
import { type KeyboardEvent, type ReactNode, useRef } from 'react';
import type { Schemas } from '#sdk';
import { Button } from '../ui/index.js';
import { useSessionState } from './use-session-state.js';

export type Mode = Schemas['Run']['mode'];

const MODES = [
  { mode: 'agent', label: 'Agent', hint: 'Acts with all its tools.' },
  { mode: 'ask', label: 'Ask', hint: 'Only looks things up.' },
  { mode: 'plan', label: 'Plan', hint: 'Shows you a plan first.' },
] as const;
/** Safari ends IME composition before it reports the Enter that ended it, but gives that Enter this key code. */
const IME_KEY_CODE = 229;

interface ComposerProps {
  agent: string;
  sessionKey: string;
  /** Applies until the user chooses a mode in this session. Defaults to the one last chosen for the agent. */
  initialMode?: Mode;
  sending: boolean;
  /** Set while a run is going on. */
  stop?: { act: () => void; busy: boolean };
  onTyping: (mode: Mode) => void;
  /** If it rejects, the text is put back in the field. */
  onSend: (text: string, mode: Mode) => Promise<unknown>;
}

export function Composer({
  agent,
  sessionKey,
  initialMode,
  sending,
  stop,
  onTyping,
  onSend,
}: ComposerProps): ReactNode {
  const [text = '', setText] = useSessionState<string>(`draft:${sessionKey}`);
  const [chosen, setChosen] = useSessionState<Mode>(`mode:${sessionKey}`);
  const [lastUsed, setLastUsed] = useSessionState<Mode>(`usual-mode:${agent}`);
  const mode = chosen ?? initialMode ?? lastUsed ?? 'agent';
  const field = useRef<HTMLTextAreaElement>(null);

  function send(): void {
    field.current?.focus();
    if (sending || stop || !text.trim()) return;
    setText(undefined);
    onSend(text, mode).catch(() => setText((since) => (since ? `${text}\n${since}` : text)));
  }

  function onKeyDown(event: KeyboardEvent): void {
    if (event.key !== 'Enter' || event.shiftKey) return;
    if (event.nativeEvent.isComposing || event.keyCode === IME_KEY_CODE) return;
    event.preventDefault();
    send();
  }

  return (
    <div className="chat-composer">
      <textarea
        ref={field}
        aria-label="Message"
        placeholder={`Message ${agent}`}
        rows={2}
        enterKeyHint="send"
        value={text}
        onKeyDown={onKeyDown}
        onChange={({ target }) => {
          setText(target.value);
          if (target.value.trim()) onTyping(mode);
        }}
      />
      <div className="bar chat-composer-foot">
        <div className="chat-modes" role="group" aria-label="Mode">
          {MODES.map((each) => (
            <Button
              key={each.mode}
              small
              variant="ghost"
              title={each.hint}
              aria-pressed={each.mode === mode}
              onClick={() => (setChosen(each.mode), setLastUsed(each.mode))}
            >
              {each.label}
            </Button>
          ))}
        </div>
        <span className="truncate chat-glimpse">{MODES.find((each) => each.mode === mode)?.hint}</span>
        {stop ? (
          // Stop replaces Send, so it ignores the second click of a double click.
          <Button icon={Square} busy={stop.busy} onClick={({ detail }) => detail < 2 && stop.act()}>
            Stop
          </Button>
        ) : (
          <Button variant="primary" icon={ArrowUp} busy={sending} onClick={send}>
            Send
          </Button>
        )}
      </div>
    </div>
  );
}

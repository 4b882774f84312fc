import { CircleAlert, CircleCheck } from 'lucide-react';
import { type ReactNode, useEffect, useRef, useSyncExternalStore } from 'react';
import { sentenceCase } from './format.js';

interface Toast {
  id: number;
  text: string;
  tone: 'success' | 'danger';
}

const SHOWN_MS = { success: 4000, danger: 10_000 };
const listeners = new Set<() => void>();
let shown: Toast[] = [];
let count = 0;

function show(toasts: Toast[]): void {
  shown = toasts;
  for (const listener of listeners) listener();
}

function subscribe(listener: () => void): () => void {
  listeners.add(listener);
  return () => listeners.delete(listener);
}

export function toast(text: string, tone: Toast['tone'] = 'success'): void {
  const id = ++count;
  show([...shown.slice(-2), { id, text: sentenceCase(text), tone }]);
  setTimeout(() => show(shown.filter((each) => each.id !== id)), SHOWN_MS[tone]);
}

export function Toasts(): ReactNode {
  const toasts = useSyncExternalStore(subscribe, () => shown);
  const layer = useRef<HTMLDivElement>(null);
  // Opened anew each time, which puts it above any dialog.
  useEffect(() => {
    layer.current?.togglePopover(false);
    layer.current?.togglePopover(true);
  }, [toasts]);
  return (
    <div ref={layer} className="toasts" popover="manual" role="status">
      {toasts.map(({ id, text, tone }) => (
        <div key={id} className="toast" data-tone={tone}>
          {tone === 'success' ? <CircleCheck /> : <CircleAlert />}
          {text}
        </div>
      ))}
    </div>
  );
}

import { CircleAlert, CircleCheck } from 'lucide-react';
import { type ReactNode, useEffect, useRef } from 'react';
import { sentenceCase } from './format.js';
import { createStore, useStore } from './store.js';

interface Toast {
  id: number;
  text: string;
  tone: 'success' | 'danger';
}

const SHOWN_MS = { success: 4000, danger: 10_000 };
const shown = createStore<Toast[]>([]);
let count = 0;

export function toast(text: string, tone: Toast['tone'] = 'success'): void {
  const id = ++count;
  shown.set([...shown.get().slice(-2), { id, text: sentenceCase(text), tone }]);
  setTimeout(() => shown.set(shown.get().filter((each) => each.id !== id)), SHOWN_MS[tone]);
}

export function Toasts(): ReactNode {
  const toasts = useStore(shown);
  const layer = useRef<HTMLDivElement>(null);
  // Reopening the popover puts it above any dialog.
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

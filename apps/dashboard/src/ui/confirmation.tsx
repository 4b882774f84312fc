import { type ReactNode, useSyncExternalStore } from 'react';
import { Button } from './button.js';
import { Modal } from './modal.js';

export interface Confirmation {
  title: string;
  /** What will be lost. */
  text: ReactNode;
  /** On the button that goes ahead. */
  confirm: string;
  cancel?: string;
}

const listeners = new Set<() => void>();
let asked: (Confirmation & { answer: (yes: boolean) => void }) | undefined;

function show(next: typeof asked): void {
  asked = next;
  for (const listener of listeners) listener();
}

function subscribe(listener: () => void): () => void {
  listeners.add(listener);
  return () => listeners.delete(listener);
}

/** Asks before something is lost, on top of whatever is open. True means "go ahead". */
export function askToConfirm(question: Confirmation): Promise<boolean> {
  asked?.answer(false);
  return new Promise((resolve) => show({ ...question, answer: (yes) => (show(undefined), resolve(yes)) }));
}

export function ConfirmationHost(): ReactNode {
  const question = useSyncExternalStore(subscribe, () => asked);
  if (!question) return null;
  const { title, text, confirm, cancel = 'Cancel', answer } = question;
  return (
    <Modal title={title} onDismiss={() => answer(false)}>
      <p>{text}</p>
      <div className="row form-buttons">
        <Button onClick={() => answer(false)}>{cancel}</Button>
        <Button variant="danger" busy={false} onClick={() => answer(true)}>
          {confirm}
        </Button>
      </div>
    </Modal>
  );
}

import type { ReactNode } from 'react';
import { Button } from './button.js';
import { Modal } from './modal.js';
import { createStore, useStore } from './store.js';

export interface Confirmation {
  title: string;
  /** What will be lost. */
  text: ReactNode;
  /** The label of the confirming button. */
  confirm: string;
  cancel?: string;
}

const pending = createStore<(Confirmation & { answer: (yes: boolean) => void }) | undefined>(undefined);

/** Opens a confirmation on top of any open dialog. Resolves to true if the user confirms. */
export function askToConfirm(confirmation: Confirmation): Promise<boolean> {
  pending.get()?.answer(false);
  return new Promise((resolve) =>
    pending.set({ ...confirmation, answer: (yes) => (pending.set(undefined), resolve(yes)) }),
  );
}

export function ConfirmationHost(): ReactNode {
  const confirmation = useStore(pending);
  if (!confirmation) return null;
  const { title, text, confirm, cancel = 'Cancel', answer } = confirmation;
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

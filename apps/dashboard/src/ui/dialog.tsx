import type { LucideIcon } from 'lucide-react';
import { type ReactNode, useId, useState } from 'react';
import { useAction } from '../api/queries.js';
import { Button } from './button.js';
import { Form } from './form.js';
import { Modal } from './modal.js';
import { DialogIdContext, confirmDiscard } from './unsaved.js';

interface DialogProps {
  title: string;
  wide?: boolean;
  onClose: () => void;
  children: ReactNode;
}

/** Open for as long as it is rendered. It asks before Escape or Close discards a form in it. */
export function Dialog({ title, wide, onClose, children }: DialogProps): ReactNode {
  const id = useId();
  return (
    <Modal title={title} wide={wide} onDismiss={() => void confirmDiscard(id).then((may) => may && onClose())}>
      <DialogIdContext value={id}>{children}</DialogIdContext>
    </Modal>
  );
}

/** The footer of a dialog that shows a result and has nothing to submit. */
export function DoneButton({ onClick }: { onClick: () => void }): ReactNode {
  return (
    <div className="row form-buttons">
      <Button variant="primary" onClick={onClick}>
        Done
      </Button>
    </div>
  );
}

interface ConfirmButtonProps {
  /** The label of both this button and the confirming one, such as "Delete". */
  label: string;
  title: string;
  icon?: LucideIcon;
  small?: boolean;
  act: () => Promise<unknown>;
  done: string;
  onDone?: () => unknown;
  /** Explains the consequences. */
  children: ReactNode;
}

/** A button that asks for confirmation before it acts. */
export function ConfirmButton({
  label,
  title,
  icon,
  small,
  act,
  done,
  onDone,
  children,
}: ConfirmButtonProps): ReactNode {
  const [open, setOpen] = useState(false);
  const action = useAction(act, { done, quiet: true, onDone: () => (setOpen(false), onDone?.()) });
  const close = (): void => {
    setOpen(false);
    action.reset();
  };
  return (
    <>
      <Button icon={icon} small={small} onClick={() => setOpen(true)}>
        {label}
      </Button>
      {open && (
        <Dialog title={title} onClose={close}>
          <Form action={action} submit={label} danger onSubmit={() => action.mutate()} onCancel={close}>
            <p>{children}</p>
          </Form>
        </Dialog>
      )}
    </>
  );
}

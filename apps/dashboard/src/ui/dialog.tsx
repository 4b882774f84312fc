import { type LucideIcon, X } from 'lucide-react';
import { type ReactNode, useEffect, useId, useRef, useState } from 'react';
import { useAction } from '../api/queries.js';
import { Button } from './button.js';
import { Form } from './form.js';

interface DialogProps {
  title: string;
  wide?: boolean;
  onClose: () => void;
  children: ReactNode;
}

/** Open for as long as it is rendered. */
export function Dialog({ title, wide, onClose, children }: DialogProps): ReactNode {
  const dialog = useRef<HTMLDialogElement>(null);
  const titleId = useId();
  useEffect(() => {
    const opener = document.activeElement as HTMLElement | null;
    dialog.current?.showModal();
    return (): void => opener?.focus();
  }, []);
  return (
    <dialog ref={dialog} className="dialog" data-wide={wide} aria-labelledby={titleId} onClose={onClose}>
      <h2 id={titleId}>{title}</h2>
      <div className="stack">{children}</div>
      <span className="dialog-close">
        <Button variant="ghost" icon={X} aria-label="Close" onClick={onClose} />
      </span>
    </dialog>
  );
}

interface ConfirmProps {
  /** On the button, and on the one that confirms: "Delete". */
  label: string;
  title: string;
  icon?: LucideIcon;
  small?: boolean;
  /** It destroys nothing. */
  harmless?: boolean;
  act: () => Promise<unknown>;
  done: string;
  onDone?: () => unknown;
  /** What will follow. */
  children: ReactNode;
}

/** A button that asks before it acts. */
export function Confirm({ label, title, icon, small, harmless, act, done, onDone, children }: ConfirmProps): ReactNode {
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
          <Form action={action} submit={label} danger={!harmless} onSubmit={() => action.mutate()} onCancel={close}>
            <p>{children}</p>
          </Form>
        </Dialog>
      )}
    </>
  );
}

import { X } from 'lucide-react';
import { type ReactNode, type SyntheticEvent, useId, useLayoutEffect, useRef } from 'react';
import { Button } from './button.js';

interface ModalProps {
  title: string;
  wide?: boolean;
  /** The user pressed Escape or Close. The dialog stays open for as long as it is rendered. */
  onDismiss: () => void;
  children: ReactNode;
}

export function Modal({ title, wide, onDismiss, children }: ModalProps): ReactNode {
  const dialog = useRef<HTMLDialogElement>(null);
  const isShown = useRef(false);
  const titleId = useId();
  useLayoutEffect(() => {
    const [element, opener] = [dialog.current, document.activeElement as HTMLElement | null];
    isShown.current = true;
    element?.showModal();
    return (): void => {
      isShown.current = false;
      element?.close();
      opener?.focus();
    };
  }, []);
  // Browsers do not let a page cancel every Escape, so the dialog is reopened after it closes.
  const onClose = ({ target }: SyntheticEvent): void => {
    if (target !== dialog.current || !isShown.current || dialog.current.open) return;
    dialog.current.showModal();
    onDismiss();
  };
  return (
    <dialog ref={dialog} className="dialog" data-wide={wide} aria-labelledby={titleId} onClose={onClose}>
      <h2 id={titleId}>{title}</h2>
      <div className="stack">{children}</div>
      <span className="dialog-close">
        <Button variant="ghost" icon={X} aria-label="Close" onClick={onDismiss} />
      </span>
    </dialog>
  );
}

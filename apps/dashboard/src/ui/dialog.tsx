import { type ReactNode, useId } from 'react';
import { Button } from './button.js';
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

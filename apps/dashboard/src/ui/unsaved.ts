import { createContext, use, useLayoutEffect } from 'react';
import { askToConfirm } from './confirmation.js';

/** The id of the enclosing dialog. */
export const DialogIdContext = createContext<string | undefined>(undefined);

const unsaved = new Set<{ dialog?: string }>();
let isGuardSuspended = false;

const warn = (event: BeforeUnloadEvent): void => event.preventDefault();

/** While `isUnsaved`, the user must confirm a link, Back, a reload, or closing the enclosing dialog. */
export function useUnsaved(isUnsaved: boolean): void {
  const dialog = use(DialogIdContext);
  useLayoutEffect(() => {
    if (!isUnsaved) return;
    const entry = { dialog };
    unsaved.add(entry);
    addEventListener('beforeunload', warn);
    return (): void => {
      unsaved.delete(entry);
      if (unsaved.size === 0) removeEventListener('beforeunload', warn);
    };
  }, [isUnsaved, dialog]);
}

/** Whether there is unsaved input in this dialog or, without an id, anywhere on the page. */
export function hasUnsaved(dialog?: string): boolean {
  return !isGuardSuspended && [...unsaved].some((entry) => dialog === undefined || entry.dialog === dialog);
}

/** Resolves to true if nothing is unsaved, or the user agrees to discard it. */
export async function confirmDiscard(dialog?: string): Promise<boolean> {
  const text = 'What you have entered here is not saved, and will be lost.';
  return (
    !hasUnsaved(dialog) ||
    askToConfirm({ title: 'Discard your changes?', text, confirm: 'Discard', cancel: 'Keep editing' })
  );
}

/** Navigates without a confirmation, for when the user has already chosen to leave: Save, Cancel or Delete. */
export function withoutAsking<Result>(leave: () => Result): Result {
  isGuardSuspended = true;
  try {
    return leave();
  } finally {
    isGuardSuspended = false;
  }
}

/** Loads another page without the browser's "leave this site?" prompt. */
export function loadPage(address: string): void {
  removeEventListener('beforeunload', warn);
  location.assign(address);
}

import { createContext, use, useLayoutEffect } from 'react';
import { askToConfirm } from './confirmation.js';

/** The id of the enclosing dialog. */
export const DialogIdContext = createContext<string | undefined>(undefined);

const unsaved = new Set<{ dialog?: string }>();
let isGuardSuspended = false;

const warn = (event: BeforeUnloadEvent): void => event.preventDefault();

/** While it is true, the page asks before a link, Back, a reload or a closing dialog takes the caller away. */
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

/** In one dialog, or with no id anywhere on the page. */
export function hasUnsaved(dialog?: string): boolean {
  return !isGuardSuspended && [...unsaved].some((entry) => dialog === undefined || entry.dialog === dialog);
}

/** Asks only if something would be lost. */
export async function confirmDiscard(dialog?: string): Promise<boolean> {
  const text = 'What you have entered here is not saved, and will be lost.';
  return (
    !hasUnsaved(dialog) ||
    askToConfirm({ title: 'Discard your changes?', text, confirm: 'Discard', cancel: 'Keep editing' })
  );
}

/** For leaving that the user has already chosen, as after Save, Cancel or Delete. */
export function withoutAsking<Result>(leave: () => Result): Result {
  isGuardSuspended = true;
  try {
    return leave();
  } finally {
    isGuardSuspended = false;
  }
}

/** Loads another page without the browser's own question. */
export function loadPage(address: string): void {
  removeEventListener('beforeunload', warn);
  location.assign(address);
}

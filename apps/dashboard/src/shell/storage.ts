type StorageArea = 'localStorage' | 'sessionStorage';

/** A browser's storage may be blocked or full. Errors are ignored, so values then last only until a reload. */
export function readStorage(area: StorageArea, name: string): string | undefined {
  try {
    return window[area].getItem(name) ?? undefined;
  } catch {
    return undefined;
  }
}

/** Called on sign-out, so that the next user does not see these drafts and chats. */
export function clearDrafts(): void {
  try {
    sessionStorage.clear();
    for (const name of Object.keys(localStorage)) if (name.startsWith('chats:')) localStorage.removeItem(name);
  } catch {
    // See `readStorage`.
  }
}

export function writeStorage(area: StorageArea, name: string, value: string | undefined): void {
  try {
    if (value === undefined) window[area].removeItem(name);
    else window[area].setItem(name, value);
  } catch {
    // See `readStorage`.
  }
}

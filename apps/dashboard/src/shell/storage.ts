type StorageArea = 'localStorage' | 'sessionStorage';

/** A browser may forbid storage, or have it full. Choices then last until the page is loaded again. */
export function readStorage(area: StorageArea, name: string): string | undefined {
  try {
    return window[area].getItem(name) ?? undefined;
  } catch {
    return undefined;
  }
}

/** Drafts and chats are the signed-in user's own. */
export function clearDrafts(): void {
  try {
    sessionStorage.clear();
    for (const name of Object.keys(localStorage)) if (name.startsWith('chats:')) localStorage.removeItem(name);
  } catch {
    // As above.
  }
}

export function writeStorage(area: StorageArea, name: string, value: string | undefined): void {
  try {
    if (value === undefined) window[area].removeItem(name);
    else window[area].setItem(name, value);
  } catch {
    // As above.
  }
}

type StorageArea = 'localStorage' | 'sessionStorage';

/** A browser's storage may be blocked or full. Errors are ignored, so values then last only until a reload. */
function ignoringErrors<Result>(work: () => Result): Result | undefined {
  try {
    return work();
  } catch {
    return undefined;
  }
}

export function readStorage(area: StorageArea, name: string): string | undefined {
  return ignoringErrors(() => window[area].getItem(name)) ?? undefined;
}

export function writeStorage(area: StorageArea, name: string, value: string | undefined): void {
  ignoringErrors(() => (value === undefined ? window[area].removeItem(name) : window[area].setItem(name, value)));
}

/** Called on sign-out, so that the next user does not see these drafts and chats. */
export function clearDrafts(): void {
  ignoringErrors(() => {
    sessionStorage.clear();
    for (const name of Object.keys(localStorage)) if (name.startsWith('chats:')) localStorage.removeItem(name);
  });
}

type Place = 'localStorage' | 'sessionStorage';

/** A browser may forbid storage, or have it full. Choices then last until the page is loaded again. */
export function stored(place: Place, name: string): string | undefined {
  try {
    return window[place].getItem(name) ?? undefined;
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

export function store(place: Place, name: string, value: string | undefined): void {
  try {
    if (value === undefined) window[place].removeItem(name);
    else window[place].setItem(name, value);
  } catch {
    // As above.
  }
}

import { setTimeout as sleep } from 'node:timers/promises';
import { type DevTools, isTab, type TargetInfo } from '../../browser/devtools.js';

const MAX_WATCHED = 200;
/** The least time between checks of a page, in case it changes its title constantly. */
const PAUSE_MS = 50;
const MAX_FAILURES = 5;

const HIDDEN = 0;
const VISIBLE = 1;
const FOCUSED = 2;

/**
 * The protocol has no event for switching tabs. So this script runs in each page, and resolves when the page's state
 * differs from `known`.
 */
const NEXT_STATE = `(known) => new Promise((resolve) => {
  const stop = new AbortController();
  const titles = new MutationObserver(check);
  function check() {
    const visibility = document.hidden ? ${HIDDEN} : document.hasFocus() ? ${FOCUSED} : ${VISIBLE};
    const title = document.title.slice(0, 1000);
    if (known && known.visibility === visibility && known.title === title) return;
    stop.abort();
    titles.disconnect();
    resolve({ visibility, title });
  }
  for (const type of ['visibilitychange', 'focus', 'blur', 'DOMContentLoaded'])
    addEventListener(type, check, { capture: true, signal: stop.signal });
  titles.observe(document.head ?? document, { subtree: true, childList: true, characterData: true });
  check();
})`;

interface PageState {
  visibility: number;
  title: string;
}

interface Tab {
  info: TargetInfo;
  visibility: number;
  /** Higher for a tab that came to the front more recently. */
  rank: number;
  watched: boolean;
}

/** A browser's tabs and which one is in front, kept current by events. */
export class TabWatcher {
  private readonly known = new Map<string, Tab>();
  private clock = 0;

  constructor(
    private readonly devTools: DevTools,
    private readonly recent: readonly string[],
    private readonly changed: () => void,
  ) {}

  async start(): Promise<void> {
    const updateTab = ({ targetInfo }: { targetInfo: TargetInfo }): void => this.updateTab(targetInfo);
    this.devTools.on('Target.targetCreated', updateTab).on('Target.targetInfoChanged', updateTab);
    this.devTools.on('Target.targetDestroyed', ({ targetId }: TargetInfo) => {
      if (this.known.delete(targetId)) this.changed();
    });
    await this.devTools.send('Target.setDiscoverTargets', { discover: true });
  }

  /** The front tab first, then the others by most recent use. */
  tabs(): TargetInfo[] {
    return [...this.known.values()]
      .toSorted((a, b) => b.visibility - a.visibility || b.rank - a.rank)
      .map(({ info }) => info);
  }

  private updateTab(info: TargetInfo): void {
    if (!isTab(info)) return;
    const place = this.recent.indexOf(info.targetId);
    const rank = -(place < 0 ? this.recent.length : place);
    const tab = this.known.get(info.targetId) ?? { info, visibility: HIDDEN, rank, watched: false };
    tab.info = info;
    this.known.set(info.targetId, tab);
    if (!tab.watched && this.known.size <= MAX_WATCHED) {
      tab.watched = true;
      // A tab that crashed is watched again when it next changes.
      void this.watch(tab).catch(() => (tab.watched = false));
    }
    this.changed();
  }

  private async watch(tab: Tab): Promise<void> {
    const { targetId } = tab.info;
    const attach = { targetId, flatten: true };
    const { sessionId } = await this.devTools.send<{ sessionId: string }>('Target.attachToTarget', attach);
    let state: PageState | undefined;
    for (let failures = 0; failures < MAX_FAILURES && this.known.has(targetId); await sleep(PAUSE_MS)) {
      // A navigation makes the pending evaluation fail.
      state = await this.nextState(targetId, sessionId, state).catch(() => undefined);
      failures = state ? 0 : failures + 1;
      if (!state) continue;
      if (state.visibility > tab.visibility) tab.rank = ++this.clock;
      tab.visibility = state.visibility;
      if (state.title) tab.info = { ...tab.info, title: state.title };
      this.changed();
    }
    await this.devTools.send('Target.detachFromTarget', { sessionId });
    tab.visibility = HIDDEN;
    tab.watched = false;
  }

  private async nextState(
    frameId: string,
    sessionId: string,
    known: PageState | undefined,
  ): Promise<PageState | undefined> {
    // The script runs in an isolated world, where the page's own scripts can neither see nor change it.
    const { executionContextId } = await this.devTools.send<{ executionContextId: number }>(
      'Page.createIsolatedWorld',
      { frameId, worldName: 'hookline' },
      sessionId,
    );
    const expression = `(${NEXT_STATE})(${JSON.stringify(known)})`;
    const { result } = await this.devTools.send<{ result: { value?: PageState } }>(
      'Runtime.evaluate',
      { expression, contextId: executionContextId, awaitPromise: true, returnByValue: true },
      sessionId,
    );
    return typeof result.value?.visibility === 'number' ? result.value : undefined;
  }
}

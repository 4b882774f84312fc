import type { BrowserContext, CDPSession, Page } from 'playwright-core';
import { isDevTools, sanitizeTitle, sanitizeUrl, whyUrlIsRefused } from '../../browser/addresses.js';
import { recentTargets } from '../../browser/devtools.js';
import type { Machine } from '../../machine.js';
import { ToolFailure } from '../tool.js';
import { abortable } from './failures.js';

export const MAX_OWN_TABS = 10;
const VISIBILITY_TIMEOUT_MS = 2000;
export const DENIED = "the device's deny list covers this page";

export interface Tab {
  id: string;
  url: string;
  title: string;
  page: Page;
}

/** The tabs of a run's browser: which it opened, which it works in, and which it may use. */
export class Tabs {
  readonly own = new WeakSet<Page>();
  /** Pages whose last load failed or was abandoned, and could still interrupt the next one. */
  readonly interrupted = new WeakSet<Page>();
  current: Page | undefined;
  private readonly ids = new WeakMap<Page, string>();

  constructor(
    private readonly context: BrowserContext,
    private readonly browserSession: CDPSession,
    private readonly machine: Machine,
  ) {}

  /** All tabs, including denied ones. The browser process answers this, so a hung page does not block it. */
  async all(): Promise<Tab[]> {
    const pages = this.context.pages();
    const ids = await Promise.all(pages.map((page) => this.idOf(page).catch(() => undefined)));
    const { targetInfos } = await this.browserSession.send('Target.getTargets');
    return pages.flatMap((page, index) => {
      const info = targetInfos.find(({ targetId }) => targetId === ids[index]);
      return info ? [{ id: info.targetId, url: info.url || 'about:blank', title: info.title, page }] : [];
    });
  }

  async shared(): Promise<Tab[]> {
    return (await this.all()).filter(({ url, title }) => !this.machine.denies({ url, title }));
  }

  async find(id: string): Promise<Tab> {
    const tab = (await this.shared()).find((each) => each.id === id.toUpperCase());
    if (!tab) throw new ToolFailure('not_found', `there is no tab "${id}"; list them with browser_tabs`);
    return tab;
  }

  /** Chooses the tab to load a URL in. It is never one of the user's tabs, which may hold unsaved work. */
  async forLoading(newTab: boolean): Promise<Page> {
    const old = !newTab && this.current && !this.current.isClosed() && this.own.has(this.current) && this.current;
    if (old && !this.interrupted.has(old) && (await readVisibility(old)) !== undefined) return old;
    if (!old && this.ownCount() >= MAX_OWN_TABS) {
      throw new ToolFailure('refused', `a run may have ${MAX_OWN_TABS} tabs open; close one with browser_tabs`);
    }
    const page = await this.context.newPage();
    this.own.add(page);
    this.current = page;
    if (old) await old.close();
    return page;
  }

  ownCount(): number {
    return this.context.pages().filter((page) => this.own.has(page)).length;
  }

  /** The tab that the run works in: at first, the one that the user has in front. */
  async page(): Promise<Page> {
    if (this.current?.isClosed()) {
      this.current = undefined;
      throw new ToolFailure('not_found', 'the tab was closed; choose another with browser_tabs, or navigate');
    }
    this.current ??= await this.inFront();
    if (!this.current) throw new ToolFailure('not_found', 'no page is open; start with browser_navigate');
    return this.current;
  }

  /** Throws unless the run may see and drive what the page shows now. */
  async requireUsable(page: Page): Promise<Tab> {
    const tab = (await this.all()).find((each) => each.page === page);
    if (!tab) throw new ToolFailure('not_found', 'the tab was closed; choose another with browser_tabs, or navigate');
    const { devToolsUrl } = this.machine.browser;
    const frames = page.frames().map((frame) => frame.url());
    if (this.machine.denies({ url: tab.url, title: tab.title }) || frames.some((url) => this.machine.denies({ url }))) {
      throw new ToolFailure('refused', DENIED);
    }
    if (page.url().startsWith('chrome-error:')) throw new ToolFailure('other', 'the page did not load; navigate again');
    const embedded = frames.filter((url) => url.startsWith('file:') || isDevTools(url, devToolsUrl));
    for (const url of [tab.url, page.url() || tab.url, ...embedded]) {
      const refusal = whyUrlIsRefused(url, devToolsUrl);
      if (refusal) throw new ToolFailure('refused', refusal);
    }
    return tab;
  }

  async inFront(): Promise<Page | undefined> {
    const { devToolsUrl } = this.machine.browser;
    if (!devToolsUrl) return this.context.pages().at(-1);
    const [tabs, recent] = await Promise.all([this.all(), recentTargets(devToolsUrl)]);
    const ranked = await Promise.all(
      tabs.map(async ({ id, page }) => {
        // A page that does not answer ranks between hidden and visible, since it may be the one in front.
        const visibility = (await readVisibility(page)) ?? 0.5;
        return { page, visibility, place: recent.indexOf(id) };
      }),
    );
    return ranked.toSorted((a, b) => b.visibility - a.visibility || a.place - b.place)[0]?.page;
  }

  private async idOf(page: Page): Promise<string> {
    if (!this.ids.has(page)) {
      const session = await this.context.newCDPSession(page);
      this.ids.set(page, (await session.send('Target.getTargetInfo')).targetInfo.targetId);
      session.detach().catch(() => undefined);
    }
    return this.ids.get(page)!;
  }
}

/** 0 if hidden, 1 if visible, 2 with the focus; undefined if the page hangs or has crashed. */
function readVisibility(page: Page): Promise<number | undefined> {
  const asked = page.evaluate<number>('document.hidden ? 0 : document.hasFocus() ? 2 : 1');
  return abortable(AbortSignal.timeout(VISIBILITY_TIMEOUT_MS), asked).catch(() => undefined);
}

export function sanitizeTab({ id, url, title }: Tab): Omit<Tab, 'page'> {
  return { id, url: sanitizeUrl(url), title: sanitizeTitle(title) };
}

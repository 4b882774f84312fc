import { setTimeout as sleep } from 'node:timers/promises';
import type { Locator, Page } from 'playwright-core';
import { parseTypedUrl, sanitizeUrl, whyUrlIsRefused } from '../../browser/addresses.js';
import type { Machine } from '../../machine.js';
import { type Result, ToolFailure } from '../tool.js';
import { abortable } from './failures.js';
import type {
  ClickInput,
  NavigateInput,
  ReadInput,
  ScreenshotInput,
  ScrollInput,
  TabsInput,
  TypeInput,
} from './inputs.js';
import { readPageOutline } from './outline.js';
import type { BrowserLimits } from './pool.js';
import type { BrowserSession } from './session.js';
import { DENIED, sanitizeTab } from './tabs.js';

const READ_CHARACTERS = 20_000;
const MAX_LISTED_TABS = 50;
/** 5 MiB in base64, which is the most that a run takes. */
const MAX_IMAGE_BYTES = 3.75 * 1024 * 1024;
/** Time for an action's effects, such as a dialog, a pop-up or a smooth scroll. */
const SETTLE_MS = 200;

/** Parses and checks an address, before a browser is opened for it. */
export function allowedAddress(typed: string, machine: Machine): string {
  const url = parseTypedUrl(typed)?.href;
  if (!url) throw new ToolFailure('invalid_input', 'url: that is no web address, such as https://example.com');
  const refusal = whyUrlIsRefused(url, machine.browser.devToolsUrl) ?? (machine.denies({ url }) ? DENIED : undefined);
  if (refusal) throw new ToolFailure('refused', refusal);
  return url;
}

/** Runs in the page. */
function optionsOf(element: { tagName: string; options?: ArrayLike<{ label: string }> }): string[] | undefined {
  return element.tagName === 'SELECT' ? Array.from(element.options!, ({ label }) => label.trim()) : undefined;
}

/**
 * Carries out one browser tool call. The page is checked against the deny list both before and after it is used,
 * because it may have navigated in between.
 */
export class BrowserActions {
  private readonly callOptions: { signal: AbortSignal; timeout: number };

  constructor(
    private readonly session: BrowserSession,
    private readonly limits: BrowserLimits,
    signal: AbortSignal,
  ) {
    this.callOptions = { signal, timeout: limits.actionMs };
  }

  async navigate({ url, newTab, acceptDialog = false }: NavigateInput): Promise<Result> {
    const { tabs, redirects, machine } = this.session;
    const page = await tabs.forLoading(newTab ?? false);
    let status: number | undefined;
    const load = (): Promise<void> =>
      this.session.act(page, acceptDialog, async () => {
        const options = { ...this.callOptions, timeout: this.limits.loadMs, waitUntil: 'domcontentloaded' } as const;
        tabs.interrupted.add(page);
        try {
          status = (await page.goto(redirects.resolve(url), options))?.status();
          tabs.interrupted.delete(page);
        } catch (error) {
          // The page stays as it was after a download, or when it was asked to stay.
          if (/Download is starting|net::ERR_ABORTED/.test(String(error))) tabs.interrupted.delete(page);
          throw error;
        }
      });
    const redirect = await abortable(this.callOptions.signal, redirects.stopAt(page, load));
    if (redirect !== undefined) return { output: { redirect: sanitizeUrl(allowedAddress(redirect, machine)) } };
    return this.outcome(page, { status });
  }

  async read({ offset = 0 }: ReadInput): Promise<Result> {
    const page = await this.session.page();
    const outline = await this.withTimeout(readPageOutline(page, this.callOptions));
    const { url, title } = sanitizeTab(await this.session.tabs.requireUsable(page));
    if (offset > outline.length) {
      throw new ToolFailure('invalid_input', `offset: the page has only ${outline.length} characters`);
    }
    let end = offset + READ_CHARACTERS;
    const lineEnd = outline.lastIndexOf('\n', end) + 1;
    if (end < outline.length && lineEnd > offset) end = lineEnd;
    const more = end < outline.length ? [`[${outline.length - end} more characters: read with offset ${end}]`] : [];
    const head = [`URL: ${url}`, `Title: ${title}`, ...this.session.takeNotes()];
    return { output: [...head, '', outline.slice(offset, end), ...more].join('\n') };
  }

  click({ ref, acceptDialog }: ClickInput): Promise<Result> {
    return this.interact(acceptDialog, async (page) => (await this.element(page, ref)).click(this.callOptions));
  }

  type({ ref, text, submit, acceptDialog }: TypeInput): Promise<Result> {
    return this.interact(acceptDialog, async (page) => {
      const field = await this.element(page, ref);
      const options = await this.withTimeout(field.evaluate(optionsOf, undefined, this.callOptions));
      if (options) {
        const index = options.indexOf(text.trim());
        if (index < 0) throw new ToolFailure('invalid_input', `text: ${ref} has no such option`);
        await field.selectOption({ index }, this.callOptions);
      } else await field.fill(text, this.callOptions);
      if (submit) await field.press('Enter', this.callOptions);
    });
  }

  scroll({ direction, pixels = 600, ref }: ScrollInput): Promise<Result> {
    const distance = direction === 'up' || direction === 'left' ? -pixels : pixels;
    const [x, y] = direction === 'left' || direction === 'right' ? [distance, 0] : [0, distance];
    return this.interact(false, async (page) => {
      if (ref) await (await this.element(page, ref)).hover(this.callOptions);
      else {
        const [width, height] = await this.withTimeout(page.evaluate<[number, number]>('[innerWidth, innerHeight]'));
        await this.withTimeout(page.mouse.move(width / 2, height / 2));
      }
      await this.withTimeout(page.mouse.wheel(x, y));
    });
  }

  async tabs({ action = 'list', id }: TabsInput): Promise<Result> {
    const { tabs } = this.session;
    if (action !== 'list') {
      if (!id) throw new ToolFailure('invalid_input', `id: say which tab to ${action}`);
      const { page } = await tabs.find(id);
      if (action === 'select') {
        await tabs.requireUsable(page);
        await this.withTimeout(page.bringToFront());
        tabs.current = page;
      } else {
        if (!tabs.own.has(page)) throw new ToolFailure('refused', 'a run closes only the tabs that it opened');
        await this.withTimeout(page.close());
        if (tabs.current === page) tabs.current = undefined;
      }
    }
    if (!tabs.current || tabs.current.isClosed()) tabs.current = await tabs.inFront();
    const all = (await tabs.shared()).map((tab) => ({ ...sanitizeTab(tab), current: tab.page === tabs.current }));
    const listed = all.toSorted((a, b) => Number(b.current) - Number(a.current)).slice(0, MAX_LISTED_TABS);
    return { output: { tabs: listed, total: all.length } };
  }

  async screenshot({ ref }: ScreenshotInput): Promise<Result> {
    const page = await this.session.page();
    // A tab in the background draws nothing.
    await this.withTimeout(page.bringToFront());
    const subject = ref ? await this.element(page, ref) : page;
    const picture = await subject.screenshot({ type: 'jpeg', quality: 75, scale: 'css', ...this.callOptions });
    if (picture.length > MAX_IMAGE_BYTES)
      throw new ToolFailure('invalid_input', 'the picture is over 3.75 MiB; show less');
    return { ...(await this.outcome(page)), image: { mediaType: 'image/jpeg', data: picture.toString('base64') } };
  }

  private async interact(acceptDialog: boolean | undefined, action: (page: Page) => Promise<void>): Promise<Result> {
    const page = await this.session.page();
    await this.withTimeout(page.bringToFront());
    await this.session.act(page, acceptDialog ?? false, async () => {
      await action(page);
      await sleep(SETTLE_MS);
      // The action itself has succeeded, so a slow page load afterwards is not a failure.
      await page.waitForLoadState('domcontentloaded', this.callOptions).catch(() => undefined);
    });
    if (page.isClosed() && this.session.isOpen) return { output: { notes: ['The tab closed itself.'] } };
    return this.outcome(page);
  }

  private async outcome(page: Page, more: object = {}): Promise<Result> {
    const notes = this.session.takeNotes();
    const tab = sanitizeTab(await this.session.tabs.requireUsable(page));
    return { output: { ...tab, ...more, ...(notes.length > 0 && { notes }) } };
  }

  private async element(page: Page, typed: string): Promise<Locator> {
    const ref = /^\s*\[?(?:ref=)?((?:f\d+)?e\d+)\]?\s*$/.exec(typed)?.[1];
    if (!ref) throw new ToolFailure('invalid_input', 'ref: give a reference from browser_read, such as e12');
    const element = page.locator(`aria-ref=${ref}`);
    if (await this.withTimeout(element.count().catch(() => 0))) return element;
    throw new ToolFailure('not_found', `the page has no element ${ref} now; read it again`);
  }

  private withTimeout<Value>(work: Promise<Value>): Promise<Value> {
    return abortable(this.callOptions.signal, abortable(AbortSignal.timeout(this.limits.actionMs), work));
  }
}

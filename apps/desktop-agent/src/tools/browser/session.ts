import type { Browser, BrowserContext, CDPSession, Dialog, Page } from 'playwright-core';
import { sanitizeUrl } from '../../browser/addresses.js';
import { allowedApp, findSocketUrl } from '../../browser/devtools.js';
import { canSandbox, findBrowser } from '../../browser/find.js';
import type { Machine } from '../../machine.js';
import { childEnvironment } from '../shell/environment.js';
import { ToolFailure } from '../tool.js';
import { toToolFailure } from './failures.js';
import { MAX_OWN_TABS, Tabs } from './tabs.js';

const MAX_NOTES = 5;

const ATTACH_MS = 15_000;
const LAUNCH_MS = 40_000;

/** One run's use of a browser: its tabs, dialogs and pop-ups. */
export class BrowserSession {
  readonly tabs: Tabs;
  readonly redirects = new Redirects();
  private readonly browser: Browser;
  private readonly isUsersBrowser: boolean;
  private readonly usersDialogs = new WeakSet<Page>();
  private acting: { page: Page; acceptDialog: boolean } | undefined;
  private notes: string[] = [];

  static async open(machine: Machine): Promise<BrowserSession> {
    const { devToolsUrl } = machine.browser;
    const opened = await (devToolsUrl ? attach(devToolsUrl) : launch(machine));
    try {
      const browserSession = await opened.browser.newBrowserCDPSession();
      const session = new BrowserSession(opened, browserSession, machine);
      if (session.isUsersBrowser && !allowedApp((await browserSession.send('Browser.getVersion')).product, machine)) {
        throw new ToolFailure('refused', "the device's deny list covers the user's browser");
      }
      return session;
    } catch (error) {
      await opened.browser.close();
      throw error;
    }
  }

  private constructor(
    { browser, context }: OpenedBrowser,
    private readonly browserSession: CDPSession,
    readonly machine: Machine,
  ) {
    this.browser = browser;
    this.isUsersBrowser = Boolean(machine.browser.devToolsUrl);
    this.tabs = new Tabs(context, browserSession, machine);
    context.on('dialog', (dialog) => this.onDialog(dialog));
    context.on('dialogclosed', (dialog) => this.usersDialogs.delete(dialog.page()!));
    context.on('page', (page) => void this.onPage(page).catch(() => undefined));
  }

  get isOpen(): boolean {
    return this.browser.isConnected();
  }

  /** The current tab, if the run may use it. */
  async page(): Promise<Page> {
    const page = await this.tabs.page();
    await this.tabs.requireUsable(page);
    if (this.usersDialogs.has(page)) throw new ToolFailure('busy', 'the tab shows a dialog that the user must answer');
    return page;
  }

  /** Runs an action. Dialogs and pop-ups that the page opens during it belong to the run. */
  async act(page: Page, acceptDialog: boolean, action: () => Promise<unknown>): Promise<void> {
    // Chromium resets this whenever a session ends, including another run's.
    if (this.isUsersBrowser) await this.browserSession.send('Browser.setDownloadBehavior', { behavior: 'deny' });
    const acting = { page, acceptDialog };
    const onDownload = (): void => this.note('A download was refused: downloads are off.');
    this.acting = acting;
    page.on('download', onDownload);
    try {
      await action();
    } finally {
      if (this.acting === acting) this.acting = undefined;
      page.off('download', onDownload);
    }
  }

  /** Returns and clears the notes about dialogs, pop-ups and downloads. */
  takeNotes(): string[] {
    return this.notes.splice(0);
  }

  close(): Promise<void> {
    return this.browser.close();
  }

  private note(text: string): void {
    this.notes = [...this.notes, text].slice(-MAX_NOTES);
  }

  private onDialog(dialog: Dialog): void {
    const page = dialog.page();
    const acting = this.acting?.page === page ? this.acting : undefined;
    if (!acting && this.isUsersBrowser) {
      if (page) this.usersDialogs.add(page);
      return;
    }
    const accept = acting?.acceptDialog ?? false;
    (accept ? dialog.accept(dialog.defaultValue()) : dialog.dismiss()).catch(() => undefined);
    if (!page || page.frames().some((frame) => this.machine.denies({ url: frame.url() }))) return;
    const said = JSON.stringify(dialog.message().slice(0, 300));
    this.note(`A dialog (${dialog.type()}) was ${accept ? 'accepted' : 'dismissed'}: ${said}`);
  }

  private async onPage(page: Page): Promise<void> {
    const acting = this.acting;
    const opener = await page.opener();
    if (!opener || (this.isUsersBrowser && opener !== acting?.page)) return;
    this.tabs.own.add(page);
    if (this.tabs.ownCount() <= MAX_OWN_TABS) return this.note('The page opened a new tab; see browser_tabs.');
    this.note(`A pop-up was closed: a run may have ${MAX_OWN_TABS} tabs open.`);
    await page.close();
  }
}

export interface OpenedBrowser {
  /** If this is the user's own browser, closing it only disconnects. */
  browser: Browser;
  context: BrowserContext;
}

async function attach(devToolsUrl: string): Promise<OpenedBrowser> {
  const { chromium } = await import('playwright-core');
  try {
    const options = { noDefaults: true, timeout: ATTACH_MS };
    const browser = await chromium.connectOverCDP(await findSocketUrl(devToolsUrl), options);
    const context = browser.contexts()[0]!;
    // With no listener, Playwright would dismiss every dialog in every tab of the user's.
    context.on('dialog', () => undefined);
    return { browser, context };
  } catch (error) {
    if (toToolFailure(error).kind === 'timeout') {
      throw new ToolFailure('busy', "the user's browser does not answer; one of its tabs may hang or show a dialog");
    }
    const where = sanitizeUrl(devToolsUrl);
    throw new ToolFailure('other', `the user's browser is not open with the DevTools protocol at ${where}`);
  }
}

async function launch({ browser: { executable, headless }, permissions }: Machine): Promise<OpenedBrowser> {
  const { chromium } = await import('playwright-core');
  let browser: Browser | undefined;
  try {
    browser = await chromium.launch({
      executablePath: findBrowser(executable, permissions),
      headless,
      chromiumSandbox: canSandbox(),
      args: ['--disable-quic', '--disable-sync', ...(headless ? ['--disable-gpu'] : [])],
      env: childEnvironment(),
      timeout: LAUNCH_MS,
      // The agent decides how it stops. Playwright still ends the browser when the process exits.
      handleSIGINT: false,
      handleSIGTERM: false,
      handleSIGHUP: false,
    });
    const context = await browser.newContext({ acceptDownloads: false, viewport: { width: 1280, height: 800 } });
    return { browser, context };
  } catch (error) {
    await browser?.close();
    const said = /No usable sandbox|Missing X server/.exec(String(error))?.[0];
    throw new ToolFailure('other', `the browser did not start: ${said ?? toToolFailure(error).message}`);
  }
}

/** Stops a navigation at a redirect, so that the tenant's hooks judge the new address before it is loaded. */
class Redirects {
  /**
   * The full URL of the last redirect. The gateway only gets it without the credentials that a sign-in may put there.
   */
  private last?: string;

  /** If `url` is the last redirect as the gateway saw it, returns the full URL. Otherwise returns `url`. */
  resolve(url: string): string {
    const { last } = this;
    this.last = undefined;
    return last !== undefined && sanitizeUrl(last) === url ? last : url;
  }

  /** Runs `load`. If the page is redirected meanwhile it stays as it was, and the new address is returned. */
  async stopAt(page: Page, load: () => Promise<void>): Promise<string | undefined> {
    // Playwright's own routes see only the first request of a chain.
    const devTools = await page.context().newCDPSession(page);
    let redirect: string | undefined;
    try {
      const { targetInfo } = await devTools.send('Target.getTargetInfo');
      devTools.on('Fetch.requestPaused', ({ requestId, request, frameId, redirectedRequestId }) => {
        const stops = redirectedRequestId && frameId === targetInfo.targetId && request.method === 'GET';
        if (stops) redirect = request.url + (request.urlFragment ?? '');
        const answer = stops
          ? devTools.send('Fetch.failRequest', { requestId, errorReason: 'Aborted' })
          : devTools.send('Fetch.continueRequest', { requestId });
        answer.catch(() => undefined);
      });
      await devTools.send('Fetch.enable', { patterns: [{ resourceType: 'Document' }] });
      await load();
    } catch (error) {
      if (redirect === undefined) throw error;
    } finally {
      devTools.detach().catch(() => undefined);
    }
    return (this.last = redirect);
  }
}

import type { Browser, CDPSession, Dialog, Page } from 'playwright-core';
import { allowedApp } from '../../browser/product.js';
import type { Machine } from '../../machine.js';
import { ToolFailure } from '../tool.js';
import { type Opened, openBrowser } from './open.js';
import { Redirects } from './redirects.js';
import { MAX_OWN_TABS, Tabs } from './tabs.js';

const MAX_NOTES = 5;

/** One run's use of a browser: its tabs, dialogs and pop-ups. */
export class Session {
  readonly tabs: Tabs;
  readonly redirects = new Redirects();
  private readonly browser: Browser;
  private readonly isUsers: boolean;
  private readonly usersDialogs = new WeakSet<Page>();
  private acting: { page: Page; acceptDialog: boolean } | undefined;
  private notes: string[] = [];

  static async open(machine: Machine): Promise<Session> {
    const opened = await openBrowser(machine);
    try {
      const browserSession = await opened.browser.newBrowserCDPSession();
      const session = new Session(opened, browserSession, machine);
      if (session.isUsers && !allowedApp((await browserSession.send('Browser.getVersion')).product, machine)) {
        throw new ToolFailure('refused', "the device's deny list covers the user's browser");
      }
      return session;
    } catch (error) {
      await opened.browser.close();
      throw error;
    }
  }

  private constructor(
    { browser, context }: Opened,
    private readonly browserSession: CDPSession,
    readonly machine: Machine,
  ) {
    this.browser = browser;
    this.isUsers = Boolean(machine.browser.devToolsUrl);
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
    await this.tabs.usable(page);
    if (this.usersDialogs.has(page)) throw new ToolFailure('busy', 'the tab shows a dialog that the user must answer');
    return page;
  }

  /** Runs an action. Dialogs and pop-ups that the page opens during it belong to the run. */
  async act(page: Page, acceptDialog: boolean, action: () => Promise<unknown>): Promise<void> {
    // Chromium resets this whenever a session ends, including another run's.
    if (this.isUsers) await this.browserSession.send('Browser.setDownloadBehavior', { behavior: 'deny' });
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
    if (!acting && this.isUsers) {
      if (page) this.usersDialogs.add(page);
      return;
    }
    const accept = acting?.acceptDialog ?? false;
    (accept ? dialog.accept(dialog.defaultValue()) : dialog.dismiss()).catch(() => undefined);
    if (!page || refusesToQuote(page, this.machine)) return;
    const said = JSON.stringify(dialog.message().slice(0, 300));
    this.note(`A dialog (${dialog.type()}) was ${accept ? 'accepted' : 'dismissed'}: ${said}`);
  }

  private async onPage(page: Page): Promise<void> {
    const acting = this.acting;
    const opener = await page.opener();
    if (!opener || (this.isUsers && opener !== acting?.page)) return;
    this.tabs.own.add(page);
    if (this.tabs.ownCount() <= MAX_OWN_TABS) return this.note('The page opened a new tab; see browser_tabs.');
    this.note(`A pop-up was closed: a run may have ${MAX_OWN_TABS} tabs open.`);
    await page.close();
  }
}

function refusesToQuote(page: Page, machine: Machine): boolean {
  return page.frames().some((frame) => machine.denies({ url: frame.url() }));
}

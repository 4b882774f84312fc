import type { Page } from 'playwright-core';
import { shownUrl } from '../../browser/addresses.js';

/** Stops a navigation at a redirect, so that the tenant's hooks judge the new address before it is loaded. */
export class Redirects {
  /**
   * The full URL of the last redirect. The gateway only gets it without the credentials that a sign-in may put there.
   */
  private last?: string;

  /** If `url` is the last redirect as the gateway saw it, returns the full URL. Otherwise returns `url`. */
  resolve(url: string): string {
    const { last } = this;
    this.last = undefined;
    return last !== undefined && shownUrl(last) === url ? last : url;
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

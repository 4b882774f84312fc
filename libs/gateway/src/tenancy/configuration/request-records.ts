import type { Outcome, RequestOutline } from '#hooks';
import type { Vault } from '#platform';

const KEPT_BODY_BYTES = 8192;

/**
 * What a hook's attempts keep of their requests. It is encrypted as the hook's config is, since a URL can be a
 * secret; and only once, unless a transform makes each body.
 */
export class RequestRecords {
  private usual?: Buffer;

  constructor(
    readonly outline: () => RequestOutline,
    private readonly hookId: string,
    private readonly vault: Vault,
  ) {}

  /** Holds null when a transform failed or skipped the event, so that no request was made. */
  of({ transformed }: Outcome): Buffer {
    if (this.usual) return this.usual;
    const outline = this.outline();
    if (outline.bodyFrom !== 'transform') return (this.usual = this.seal(outline));
    if (!transformed) return this.seal(null);
    return this.seal({
      ...outline,
      headers: { 'content-type': transformed.contentType, ...outline.headers },
      body: transformed.body.toString('utf8', 0, KEPT_BODY_BYTES),
      truncated: transformed.body.length > KEPT_BODY_BYTES,
    });
  }

  private seal(outline: RequestOutline | null): Buffer {
    return this.vault.encrypt(outline, this.hookId);
  }
}

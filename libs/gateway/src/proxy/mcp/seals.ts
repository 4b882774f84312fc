import { attempt } from '#contracts';
import type { Vault } from '#platform';

/**
 * Encrypts the handles that a client keeps and sends back, such as a session's id. Only the same key and customer can
 * use one again, with the same server and for the same purpose, in whichever api process.
 */
export class Seals {
  constructor(
    private readonly vault: Vault,
    private readonly holder: string,
  ) {}

  seal(purpose: string, text: string): string {
    return this.vault.encryptText(text, this.#owner(purpose)).toString('base64url');
  }

  /** Undefined unless it was sealed for this holder and purpose. */
  open(purpose: string, sealed: string): string | undefined {
    return attempt(() => this.vault.decryptText(Buffer.from(sealed, 'base64url'), this.#owner(purpose)));
  }

  #owner(purpose: string): string {
    return JSON.stringify(['mcp', this.holder, purpose]);
  }
}

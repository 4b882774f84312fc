import { writeFileSync } from 'node:fs';
import { isIP } from 'node:net';
import { join } from 'node:path';
import { generate } from 'selfsigned';
import { scratchFolder } from './scratch.js';

export interface Certificate {
  cert: string;
  key: string;
  certFile: string;
  keyFile: string;
}

const KEYS = { keyType: 'ec', algorithm: 'sha256' } as const;

/** A private certificate authority, such as a database host has. */
export async function createAuthority(name = 'Test CA') {
  const folder = scratchFolder('certificates');
  let files = 0;
  function keep({ cert, private: key }: { cert: string; private: string }): Certificate {
    const [certFile, keyFile] = [join(folder, `${++files}.crt`), join(folder, `${files}.key`)];
    writeFileSync(certFile, cert);
    writeFileSync(keyFile, key, { mode: 0o600 });
    return { cert, key, certFile, keyFile };
  }
  const extensions = [{ name: 'basicConstraints' as const, cA: true }];
  const own = keep(await generate([{ name: 'commonName', value: name }], { ...KEYS, extensions }));
  return {
    ...own,
    /** For a host name, an address or a user. */
    async issue(subject: string, more: { passphrase?: string; notBeforeDate?: Date; notAfterDate?: Date } = {}) {
      const altNames = [isIP(subject) ? { type: 7 as const, ip: subject } : { type: 2 as const, value: subject }];
      const options = { ...KEYS, ...more, ca: own, extensions: [{ name: 'subjectAltName' as const, altNames }] };
      return keep(await generate([{ name: 'commonName', value: subject }], options));
    },
  };
}

export type Authority = Awaited<ReturnType<typeof createAuthority>>;

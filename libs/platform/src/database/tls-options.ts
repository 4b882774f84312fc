import { readFileSync } from 'node:fs';
import { isIP } from 'node:net';
import * as tls from 'node:tls';
import { ConnectError } from './connect-error.js';
import { type Environment, readIfThere, userFile } from './libpq-files.js';
import type { Target } from './target.js';

const SYSTEM_BUNDLES = ['/etc/ssl/certs/ca-certificates.crt', '/etc/pki/tls/certs/ca-bundle.crt', '/etc/ssl/cert.pem'];

/** A bundle takes far longer to parse than to read, so it is parsed again only when it has changed. */
let last: { key: string; context: tls.SecureContext } | undefined;

/** What libpq checks in each `sslmode`. Files are read for each connection, so renewed ones need no restart. */
export function tlsOptions({ parameters, sslMode, env }: Target, host: string): tls.ConnectionOptions {
  function read(name: 'sslrootcert' | 'sslcrl' | 'sslcert' | 'sslkey', usual: string): string | undefined {
    const path = parameters[name];
    if (!path) return readIfThere(userFile(env, `.postgresql/${usual}`, usual));
    try {
      return readFileSync(path, 'utf8');
    } catch (error) {
      const { code } = error as NodeJS.ErrnoException;
      const shown = path.includes('-----') ? 'it takes a path, not the text' : `${path}: ${code}`;
      throw new ConnectError(`Cannot read the ${name} file of DATABASE_URL (${shown})`);
    }
  }
  const ownCa = parameters.sslrootcert === 'system' ? undefined : read('sslrootcert', 'root.crt');
  if (ownCa !== undefined && !ownCa.includes('CERTIFICATE-----')) {
    throw new ConnectError('The sslrootcert file of DATABASE_URL holds no certificate in PEM form');
  }
  const ca = ownCa ?? (sslMode.startsWith('verify-') ? systemCertificates(env) : undefined);
  const cert = parameters.sslcertmode === 'disable' ? undefined : read('sslcert', 'postgresql.crt');
  const key = cert && read('sslkey', 'postgresql.key');
  if (cert && !key) throw new ConnectError('DATABASE_URL has a client certificate but no key; add sslkey');
  // A public CA signs for anyone, so without the name its signature would prove nothing.
  const checksName = sslMode === 'verify-full' || ownCa === undefined;
  return {
    host,
    servername: isIP(host) || parameters.sslsni === '0' ? undefined : host,
    ALPNProtocols: ['postgresql'],
    rejectUnauthorized: ca !== undefined,
    checkServerIdentity: (_, certificate) => (checksName ? checkName(host, certificate) : undefined),
    secureContext: secureContext({
      ca,
      crl:
        ownCa &&
        read('sslcrl', 'root.crl')
          ?.match(/-----BEGIN[^]+?-----END[^\n]+/g)
          ?.slice(),
      cert,
      key,
      passphrase: parameters.sslpassword,
      minVersion: (parameters.ssl_min_protocol_version || undefined) as tls.SecureVersion | undefined,
      maxVersion: (parameters.ssl_max_protocol_version || undefined) as tls.SecureVersion | undefined,
    }),
  };
}

/** Those that OpenSSL trusts here, as for psql, and those that Node does. */
function systemCertificates(env: Environment): string[] {
  const files = [env.NODE_EXTRA_CA_CERTS, ...(env.SSL_CERT_FILE ? [env.SSL_CERT_FILE] : SYSTEM_BUNDLES)];
  return [...tls.rootCertificates, ...new Set(files.flatMap((file) => (file && readIfThere(file)) || []))];
}

function secureContext(options: tls.SecureContextOptions): tls.SecureContext {
  const key = JSON.stringify(options);
  try {
    if (last?.key !== key) last = { key, context: tls.createSecureContext(options) };
    return last.context;
  } catch (error) {
    const { reason, message } = error as Error & { reason?: string };
    throw new ConnectError(
      `The TLS files of DATABASE_URL cannot be used (${reason ?? message}); check sslcert, sslkey, sslpassword and sslcrl`,
    );
  }
}

/** Unlike Node, libpq also takes an address that the certificate gives as a name. */
function checkName(host: string, certificate: tls.PeerCertificate): Error | undefined {
  const names = certificate.subjectaltname?.split(', ') ?? [];
  const listsAddresses = names.some((name) => name.startsWith('IP Address:'));
  if (isIP(host) && (names.includes(`DNS:${host}`) || (!listsAddresses && certificate.subject?.CN === host))) {
    return undefined;
  }
  return tls.checkServerIdentity(host, certificate);
}

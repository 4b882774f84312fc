const UNTRUSTED =
  /^(DEPTH_ZERO_SELF_SIGNED_CERT|SELF_SIGNED_CERT_IN_CHAIN|UNABLE_TO_(GET_ISSUER|VERIFY)\w*|CERT_(UNTRUSTED|SIGNATURE_FAILURE))$/;

type Failure = NodeJS.ErrnoException & { reason?: string };

/** Why connecting failed, in a few words. */
export function describeNetworkError({ code, message }: Failure): string {
  if (code === 'ECONNREFUSED') return 'connection refused';
  if (code === 'ENOTFOUND' || code === 'EAI_AGAIN') return 'the host name does not resolve';
  if (code === 'ENOENT') return 'there is no such socket';
  return message || (code ?? 'unknown cause');
}

export function isHangUp({ code, message }: Failure): boolean {
  return code === 'ECONNRESET' || code === 'EPIPE' || /connection (was closed|terminated)/i.test(message);
}

/**
 * What went wrong with TLS and what to do, to follow the server's name; undefined for any other failure.
 * The two names are those of the URL's parameters.
 */
export function describeTlsError(error: Failure, names: { ca: string; client: string }): string | undefined {
  const { code = '', message, reason = message } = error;
  if (UNTRUSTED.test(code)) {
    return `has a TLS certificate that is not trusted (${message}); give its CA's certificate as ${names.ca}`;
  }
  if (code === 'ERR_TLS_CERT_ALTNAME_INVALID') {
    return `has a TLS certificate for another host name (${reason.trim()}); connect by a name that it lists`;
  }
  if (/^(CERT|CRL)_|^UNABLE_TO_GET_CRL$|^INVALID_(CA|PURPOSE)$/.test(code)) {
    return `has a TLS certificate that is not valid (${message})`;
  }
  if (/^ERR_SSL_.*ALERT_.*(CERTIFICATE|UNKNOWN_CA|DECRYPT_ERROR)/.test(code)) {
    return `wants a TLS client certificate that it trusts (${reason}); check ${names.client}`;
  }
  return /^ERR_(SSL|TLS)_/.test(code) ? `failed the TLS handshake (${reason})` : undefined;
}

import type pg from 'pg';
import { UnsuitableServer } from './connect-error.js';
import type { ConnectionParameters } from './connection-url.js';

/**
 * Holds the server to `channel_binding=require` and `require_auth`, which pg does not know. It must listen before pg
 * does, so that a server that asks in a forbidden way is cut off before it gets the password.
 */
export function guardAuthentication(connection: pg.Connection, parameters: ConnectionParameters): void {
  const needsBinding = parameters.channel_binding === 'require';
  const listed = parameters.require_auth;
  if (!needsBinding && !listed) return;
  const refuse = (fault: string): void => {
    connection.stream.destroy();
    connection.emit('error', new UnsuitableServer(fault));
  };
  function check(method: string, binds = false): void {
    if (needsBinding && !binds) {
      refuse('does not offer SCRAM with channel binding over TLS, which channel_binding=require demands');
    } else if (listed && listed.replaceAll('!', '').split(',').includes(method) === listed.startsWith('!')) {
      refuse(`authenticates by the method "${method}", which require_auth forbids`);
    }
  }
  let authenticated = false;
  connection
    .on('authenticationCleartextPassword', () => ((authenticated = true), check('password')))
    .on('authenticationMD5Password', () => ((authenticated = true), check('md5')))
    .on('authenticationSASL', ({ mechanisms }: { mechanisms: string[] }) =>
      check('scram-sha-256', mechanisms.includes('SCRAM-SHA-256-PLUS')),
    )
    // Only SCRAM's last message proves that the server knows the password.
    .on('authenticationSASLFinal', () => (authenticated = true))
    .once('readyForQuery', () => authenticated || check('none'));
}

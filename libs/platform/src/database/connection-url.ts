import { closest, distance } from 'fastest-levenshtein';

export const SSL_MODES = ['disable', 'allow', 'prefer', 'require', 'verify-ca', 'verify-full'] as const;
const TLS_VERSIONS = ['TLSv1', 'TLSv1.1', 'TLSv1.2', 'TLSv1.3'];
const AUTH_METHOD = '(password|md5|gss|sspi|scram-sha-256|oauth|none)';

interface Parameter {
  /** The variable that stands in when the URL leaves it out. */
  variable?: string;
  accepts?: (value: string) => boolean;
  /** Follows "must be". */
  expected?: string;
}

const oneOf = (...values: readonly string[]): Parameter => ({
  accepts: (value) => values.includes(value),
  expected: values.length === 1 ? values[0] : `one of ${values.join(', ')}`,
});
const matching = (pattern: RegExp, expected: string): Parameter => ({ accepts: (v) => pattern.test(v), expected });
const wholeNumber = matching(/^-?\d{1,6}$/, 'a whole number');
const unsupported: Parameter = { accepts: () => false, expected: 'unset, since Hookline does not support it' };

/** libpq's parameters, and the few of other clients that come with pasted URLs. */
export const PARAMETERS = {
  host: { variable: 'PGHOST' },
  hostaddr: { variable: 'PGHOSTADDR', ...matching(/^[\da-f.:,]+$/i, 'a numeric address') },
  port: { variable: 'PGPORT', accepts: isPortList, expected: 'a number from 1 to 65535' },
  dbname: { variable: 'PGDATABASE' },
  user: { variable: 'PGUSER' },
  password: { variable: 'PGPASSWORD' },
  passfile: { variable: 'PGPASSFILE' },
  service: { variable: 'PGSERVICE' },
  options: { variable: 'PGOPTIONS' },
  application_name: { variable: 'PGAPPNAME' },
  fallback_application_name: {},
  connect_timeout: { variable: 'PGCONNECT_TIMEOUT', ...wholeNumber },
  target_session_attrs: { variable: 'PGTARGETSESSIONATTRS', ...oneOf('any', 'read-write', 'primary') },
  load_balance_hosts: { variable: 'PGLOADBALANCEHOSTS', ...oneOf('disable', 'random') },
  channel_binding: { variable: 'PGCHANNELBINDING', ...oneOf('disable', 'prefer', 'require') },
  require_auth: {
    variable: 'PGREQUIREAUTH',
    ...matching(
      new RegExp(`^(!?)${AUTH_METHOD}(,\\1${AUTH_METHOD})*$`),
      'a list of methods such as scram-sha-256, each with ! or none with it',
    ),
  },
  sslmode: { variable: 'PGSSLMODE', ...oneOf(...SSL_MODES) },
  sslnegotiation: { variable: 'PGSSLNEGOTIATION', ...oneOf('postgres', 'direct') },
  sslrootcert: { variable: 'PGSSLROOTCERT' },
  sslcrl: { variable: 'PGSSLCRL' },
  sslcert: { variable: 'PGSSLCERT' },
  sslkey: { variable: 'PGSSLKEY' },
  sslpassword: {},
  sslcertmode: { variable: 'PGSSLCERTMODE', ...oneOf('disable', 'allow') },
  sslsni: { variable: 'PGSSLSNI', ...oneOf('0', '1') },
  ssl_min_protocol_version: { variable: 'PGSSLMINPROTOCOLVERSION', ...oneOf(...TLS_VERSIONS) },
  ssl_max_protocol_version: { variable: 'PGSSLMAXPROTOCOLVERSION', ...oneOf(...TLS_VERSIONS) },
  keepalives: wholeNumber,
  keepalives_idle: wholeNumber,

  // Taken, with no effect: text is always UTF-8, and a ping finds a dead server sooner than these would.
  client_encoding: {},
  keepalives_interval: wholeNumber,
  keepalives_count: wholeNumber,
  tcp_user_timeout: wholeNumber,
  sslcompression: {},
  gssencmode: { variable: 'PGGSSENCMODE', ...oneOf('disable', 'prefer') },

  // Each asks for a check, so ignoring it would connect where psql refuses to.
  sslcrldir: { variable: 'PGSSLCRLDIR', ...unsupported },
  requirepeer: { variable: 'PGREQUIREPEER', ...unsupported },

  // Prisma's. A pooler's mode is found by trying it, so `pgbouncer` says nothing new.
  connection_limit: matching(/^[1-9]\d{0,5}$/, 'a whole number from 1'),
  pgbouncer: oneOf('true', 'false'),
  schema: { ...oneOf('public', 'hookline'), expected: 'left out: Hookline keeps its tables in the schema "hookline"' },
  // node-postgres's.
  uselibpqcompat: oneOf('true'),
} satisfies Record<string, Parameter>;

export type ParameterName = keyof typeof PARAMETERS;
export type ConnectionParameters = Partial<Record<ParameterName, string>>;

/** Other clients' ways to write an `sslmode`. */
const SSL_MODE_ALIASES = new Map([
  ['ssl=true', 'require'],
  ['ssl=1', 'require'],
  ['ssl=false', 'disable'],
  ['ssl=0', 'disable'],
  ['sslmode=no-verify', 'require'],
]);

const EXAMPLE = 'postgres://user:password@host:5432/database';
const URL_PARTS =
  /^postgres(?:ql)?:\/\/(?:(?<login>[^/?#]*)@)?(?<hosts>[^/?#@]*)(?:\/(?<path>[^?#]*))?(?:\?(?<query>[^#]*))?$/i;
const HOST_AND_PORT = /^(?:\[(?<address>[^\]]+)\]|(?<name>[^:[\]]*))(?::(?<port>\d*))?$/;

/**
 * Reads a URL as libpq does, which the web's rules do not: it may list several hosts or none, and `+` is no space.
 * An error is the rest of a sentence that begins with the variable's name, and holds no value.
 */
export function parseDatabaseUrl(url: string): ConnectionParameters {
  if (!/^postgres(ql)?:\/\//i.test(url)) throw new Error(`must be a URL such as ${EXAMPLE}`);
  const { login, hosts, path, query } = URL_PARTS.exec(url)?.groups ?? malformed();
  // The tail of a password with a bare / or ? in it, which no message may repeat.
  if (login === undefined && (path?.includes('@') || /@[^&]*\//.test(query ?? ''))) malformed();
  const servers = hosts!.split(',').map((server) => HOST_AND_PORT.exec(server)?.groups ?? malformed());
  const [user, ...password] = (login ?? '').split(':');
  const parts = {
    user,
    password: password.join(':'),
    host: servers.map(({ address, name }) => address ?? name).join(),
    port: servers.map(({ port }) => port).join(),
    dbname: path,
  };
  const parameters: ConnectionParameters = {};
  for (const [name, value] of Object.entries(parts)) if (value) setParameter(parameters, name, decode(value));
  for (const pair of (query ?? '').split('&').filter(Boolean)) {
    const [, name, value] = /^([^=]+)=(.*)$/s.exec(pair) ?? malformed();
    // Form encoders write the spaces between options as `+`, where the server could only refuse one.
    const text = name === 'options' ? value!.replace(/(?<=(?:^|\+|%20| )-c)\+|\+(?=-[c-])/g, ' ') : value!;
    setParameter(parameters, decode(name!), decode(text));
  }
  return parameters;
}

/** Throws as `parseDatabaseUrl` does. */
export function setParameter(parameters: ConnectionParameters, name: string, value: string): void {
  const sslmode = SSL_MODE_ALIASES.get(`${name}=${value}`);
  if (sslmode) return setParameter(parameters, 'sslmode', sslmode);
  if (!Object.hasOwn(PARAMETERS, name)) throw new Error(unknownParameter(name));
  const { accepts, expected }: Parameter = PARAMETERS[name as ParameterName];
  if (value.includes('\0')) throw new Error(`has a NUL character in ${name}`);
  if (value && accepts && !accepts(value)) throw new Error(`has a value for ${name} that must be ${expected}`);
  parameters[name as ParameterName] = value;
}

function unknownParameter(name: string): string {
  if (!/^[\w.-]{1,40}$/.test(name)) malformed();
  const nearest = closest(name.toLowerCase(), Object.keys(PARAMETERS));
  const advice =
    distance(name.toLowerCase(), nearest) <= 2
      ? `did you mean ${nearest}?`
      : 'remove it, or give a server setting as options=-c%20name%3Dvalue';
  return `has the parameter "${name}", which Hookline does not take; ${advice}`;
}

function isPortList(ports: string): boolean {
  return ports.split(',').every((port) => port === '' || (/^\d+$/.test(port) && +port >= 1 && +port <= 65_535));
}

/** A `%` that begins no escape is itself, as generated passwords have them. */
function decode(text: string): string {
  return text.replace(/(%[\da-f]{2})+/gi, (escapes) => Buffer.from(escapes.replaceAll('%', ''), 'hex').toString());
}

function malformed(): never {
  throw new Error(`is not a valid URL such as ${EXAMPLE}; in a password, write / ? # as %2F %3F %23`);
}

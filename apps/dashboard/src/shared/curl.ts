/** Linux refuses an argument of 128 KiB, and a character can take three bytes. */
const MAX_ARGUMENT_LENGTH = 40_000;

/** Quotes any text without NUL as one word of a POSIX shell. */
export function shellQuote(text: string): string {
  return `'${text.replaceAll("'", "'\\''")}'`;
}

interface Post {
  url: string;
  headers: Record<string, string>;
  body: string;
  /** Adds a header that reads the API key from the environment, so that the command is safe to share. */
  withKey?: boolean;
}

export function toCurlCommand({ url, headers, body, withKey }: Post): string {
  const piped = body.length > MAX_ARGUMENT_LENGTH;
  const command = [
    `curl ${/[[\]{}]/.test(url) ? '--globoff ' : ''}${shellQuote(url)}`,
    ...(withKey ? ['-H "Authorization: Bearer $HOOKLINE_API_KEY"'] : []),
    ...Object.entries(headers).map(([name, value]) => `-H ${shellQuote(`${name}: ${value}`)}`),
    piped ? '--data-binary @-' : `--data-raw ${shellQuote(body)}`,
  ].join(' \\\n  ');
  // printf is built into the shell, so the limit does not hold for it.
  return piped ? `printf %s ${shellQuote(body)} | ${command}` : command;
}

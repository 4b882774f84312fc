/** Linux refuses an argument of 128 KiB, and a character can take three bytes. */
const LONGEST_ARGUMENT = 40_000;

/** One word of a POSIX shell, whatever the text holds but NUL. */
export function quoted(text: string): string {
  return `'${text.replaceAll("'", "'\\''")}'`;
}

interface Post {
  url: string;
  headers: Record<string, string>;
  body: string;
  /** It takes the key from the environment, so that the command is safe to share. */
  withKey?: boolean;
}

export function curlOf({ url, headers, body, withKey }: Post): string {
  const piped = body.length > LONGEST_ARGUMENT;
  const command = [
    `curl ${/[[\]{}]/.test(url) ? '--globoff ' : ''}${quoted(url)}`,
    ...(withKey ? ['-H "Authorization: Bearer $HOOKLINE_API_KEY"'] : []),
    ...Object.entries(headers).map(([name, value]) => `-H ${quoted(`${name}: ${value}`)}`),
    piped ? '--data-binary @-' : `--data-raw ${quoted(body)}`,
  ].join(' \\\n  ');
  // printf is built into the shell, so the limit does not hold for it.
  return piped ? `printf %s ${quoted(body)} | ${command}` : command;
}

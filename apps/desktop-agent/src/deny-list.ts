import { CommandError } from '#contracts/command';
import { toolPatternMatches } from '#contracts/display';
import type { Machine } from './machine.js';

const PASSWORD_APPS = [
  ...'1password bitwarden keepass lastpass dashlane enpass nordpass protonpass roboform keeperpassword'.split(' '),
  ...'seahorse kwallet gnome-secrets pinentry gcr-prompter credentialuibroker'.split(' '),
];
/** Password managers' web vaults, by URL, or by title where the URL is not known. */
const PASSWORD_PAGES = [
  ...'vault.bitwarden. .1password.com/app .1password.com/vaults lastpass.com/vault app.dashlane.com'.split(' '),
  ...'pass.proton.me app.nordpass.com keepersecurity.com/vault passwords.google.com'.split(' '),
  ...'://password-manager ://settings/passwords ://wallet/passwords about:logins'.split(' '),
  'bitwarden web vault',
  'vaultwarden web',
  'google password manager',
];

export interface DenyListOptions {
  apps?: readonly string[];
  titles?: readonly string[];
  /** Whether to deny password managers too. */
  defaults: boolean;
}

/** An entry matches any part of a name. An ambiguous entry is read in the way that denies more. */
export function denyList({ apps = [], titles = [], defaults }: DenyListOptions): Machine['denies'] {
  const names = apps.flatMap((typed) => {
    const listed = typed
      .normalize('NFKC')
      .split(',')
      .filter((name) => name.trim() !== '');
    return listed.length > 0 ? listed : [''];
  });
  const appRules = [...names, ...(defaults ? PASSWORD_APPS : [])].map((name) =>
    rule('--deny-app', foldApp(name.trim().replace(/^.*[/\\]|\.(exe|app)$/gi, ''))),
  );
  const titleRules = [...titles, ...(defaults ? PASSWORD_PAGES : [])].map((text) => rule('--deny-title', fold(text)));
  return ({ process, className, displayName, title, url }) =>
    [process, className, displayName].some((name) => name && matches(appRules, foldApp(name))) ||
    [title, url, url && decoded(url)].some((text) => text && matches(titleRules, fold(text)));
}

/** A pattern that matches the text anywhere. It has the same `*` wildcards as the entries of an agent's `tools`. */
function rule(option: string, folded: string): string {
  if (folded === '') throw new CommandError(`${option} is empty; give the text to deny`);
  return `*${folded}*`;
}

function matches(rules: string[], text: string): boolean {
  return rules.some((pattern) => toolPatternMatches(pattern, text));
}

/** Ends in upper case, because lower case has two sigmas. U+0307 is the dot that is left when İ is lowered. */
function fold(text: string): string {
  const plain = text
    .normalize('NFKC')
    .toLowerCase()
    .replace(/\p{Cf}|\u0307/gu, '');
  return plain.toUpperCase().replace(/\s+/g, ' ').trim();
}

function foldApp(name: string): string {
  return fold(name).replace(/[ _-]/g, '');
}

function decoded(url: string): string {
  return url.replace(/(%[\da-f]{2})+/gi, (run) => Buffer.from(run.replaceAll('%', ''), 'hex').toString());
}

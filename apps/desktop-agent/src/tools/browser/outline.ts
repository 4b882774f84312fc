import type { Page } from 'playwright-core';
import { sanitizeUrl } from '../../browser/addresses.js';

const PASSWORD_FIELDS = 'input[type=password i], input[autocomplete*=password i]';
const STATES = ['checked', 'disabled', 'expanded', 'invalid', 'level', 'pressed', 'required', 'selected'] as const;
const HIDDEN = '(hidden)';
const MAX_INDENT = 12;
/** A shorter password also occurs in ordinary words, and masking it there would reveal it. */
const DISTINCT_LENGTH = 4;

type AriaNode = Partial<Record<(typeof STATES)[number], boolean | string | number>> & {
  role: string;
  name?: string;
  text?: string;
  ref?: string;
  url?: string;
  placeholder?: string;
  children?: (AriaNode | string)[];
};

/** The page's accessibility tree, frames included, one element a line. */
export async function readPageOutline(page: Page, options: { signal: AbortSignal; timeout: number }): Promise<string> {
  const before = await passwordsIn(page);
  const tree = (await page.ariaSnapshotJSON({ mode: 'ai', ...options })) as unknown as AriaNode[];
  const passwords = [...before, ...(await passwordsIn(page))].toSorted((a, b) => b.length - a.length);
  const typedMeanwhile = (text: string): boolean =>
    before.length > 0 && passwords.some((each) => each.startsWith(text));
  // A field's value also turns up in the names of elements that it labels.
  const hide = (text: string): string =>
    passwords.reduce((rest, each) => (each.length < DISTINCT_LENGTH ? rest : rest.replaceAll(each, HIDDEN)), text);

  const lines: string[] = [];
  function add(node: AriaNode | string, depth: number): void {
    const indent = ' '.repeat(Math.min(depth, MAX_INDENT));
    if (typeof node === 'string') return void lines.push(`${indent}text: ${hide(node)}`);
    const parts = [node.role];
    if (node.name) parts.push(JSON.stringify(hide(node.name)));
    if (node.ref) parts.push(`[ref=${node.ref}]`);
    for (const state of STATES) {
      if (node[state]) parts.push(node[state] === true ? `[${state}]` : `[${state}=${node[state]}]`);
    }
    if (node.placeholder) parts.push(`[placeholder=${JSON.stringify(node.placeholder)}]`);
    if (node.url) parts.push(`[url=${sanitizeUrl(node.url)}]`);
    const isSecret =
      node.text && (passwords.includes(node.text) || (node.role === 'textbox' && typedMeanwhile(node.text)));
    lines.push(indent + parts.join(' ') + (node.text ? `: ${isSecret ? HIDDEN : hide(node.text)}` : ''));
    for (const child of node.children ?? []) add(child, depth + 1);
  }
  for (const node of tree) add(node, 0);
  return lines.join('\n');
}

/** The values of the password fields, both as they are and with white space normalised as in the accessibility tree. */
async function passwordsIn(page: Page): Promise<string[]> {
  // A frame with no address has not loaded, and would be waited for.
  const frames = page.frames().filter((frame) => frame.url());
  const values = await Promise.all(
    frames.map(async (frame) => {
      try {
        const fields = await frame.locator(PASSWORD_FIELDS).all();
        return await Promise.all(fields.map((field) => field.inputValue()));
      } catch (error) {
        if (frame.isDetached()) return [];
        throw error;
      }
    }),
  );
  const tidy = (value: string): string =>
    value
      .replace(/[\u200b\u00ad]/g, '')
      .replace(/\s+/g, ' ')
      .trim();
  return [...new Set(values.flat().flatMap((value) => [value, tidy(value)]))].filter(Boolean);
}

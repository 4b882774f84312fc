import { Json } from '#contracts';

/** One field of a tool's input that names several paths or URLs. */
export interface TargetList {
  /** The field of `data.tool` that shows each of them. */
  shownAs: 'path' | 'url';
  /** The field of the tool's input. */
  field: string;
  read(value: Json): string[];
  /** Undefined if the field cannot hold that target. */
  replace(value: Json, index: number, target: string): Json | undefined;
}

/** The lines of a patch that name a file. Only a line feed ends a line there, and OpenCode 2 and Codex trim it. */
const HEADER = /(?<=^|\n)([^\S\n]*\*\*\* (?:Add File|Update File|Delete File|Move to):)([^\n]*)/g;

export function patchedFiles(patch: string): string[] {
  return Array.from(patch.matchAll(HEADER), ([, , path = '']) => path.trim());
}

export function patchIn(field: string): TargetList {
  return {
    shownAs: 'path',
    field,
    read: (value) => patchedFiles(textOf(value)),
    replace(value, index, path) {
      if (value.kind !== 'string' || /[\r\n]/.test(path)) return undefined;
      let seen = 0;
      const replaceHeader = (line: string, header: string): string => (seen++ === index ? `${header} ${path}` : line);
      return Json.of(textOf(value).replace(HEADER, replaceHeader));
    },
  };
}

/** A list of paths, or one path alone. */
export function pathsIn(field: string): TargetList {
  return {
    shownAs: 'path',
    field,
    read: (value) => (value.items() ?? [value]).map(textOf),
    replace(value, index, path) {
      const paths = value.items();
      return Json.of(paths?.length ? paths.with(index, Json.of(path)) : path);
    },
  };
}

const isUrl = (word: string): boolean => word.includes('://');

/** A text in which each word with `://` is fetched, as in Gemini CLI. */
export function urlsIn(field: string): TargetList {
  return {
    shownAs: 'url',
    field,
    read: (value) => textOf(value).split(/\s+/).filter(isUrl),
    replace(value, index, url) {
      if (/\s/.test(url)) return undefined;
      let seen = 0;
      const text = textOf(value).replace(/\S+/g, (word) => (isUrl(word) && seen++ === index ? url : word));
      return seen > index ? Json.of(text) : undefined;
    },
  };
}

function textOf(value: Json): string {
  return value.kind === 'string' ? (value.value as string) : '';
}

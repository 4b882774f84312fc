/** The lines of a patch that name a file. Only a line feed ends a line there, and OpenCode 2 trims it. */
const HEADER = /(?<=^|\n)([^\S\n]*\*\*\* (?:Add File|Update File|Delete File|Move to):)([^\n]*)/g;

export function patchedFiles(patch: string): string[] {
  return Array.from(patch.matchAll(HEADER), ([, , path = '']) => path.trim());
}

export function withPatchedFile(patch: string, index: number, path: string): string {
  let seen = 0;
  return patch.replace(HEADER, (line, header: string) => (seen++ === index ? `${header} ${path}` : line));
}

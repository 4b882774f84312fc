import { posix, win32 } from 'node:path';
import { Json } from '#contracts';
import { HookFailure } from '#hooks';

const FIELDS = ['command', 'path', 'url'] as const;
type Field = (typeof FIELDS)[number];
const WINDOWS_PATH = /^([a-z]:[\\/]|\\\\)/i;

/** A tool's kind, and which fields of its own input hold the command, path or URL. */
export interface ToolShape extends Partial<Record<Field, string>> {
  /** Without the MCP server's prefix. */
  name: string;
  kind: 'shell' | 'read' | 'write' | 'search' | 'web' | 'agent' | 'mcp' | 'other';
  /** The field that holds a patch, whose headers name the paths. */
  patch?: string;
}

/**
 * A tool call appears twice in an event: as `data.toolInput`, in the coding agent's own format, and as `data.tool`, in
 * a format common to all of them. This class derives the second from the first, and keeps the two consistent.
 */
export class ToolCall {
  constructor(
    private readonly shape: ToolShape,
    private readonly cwd: string | undefined,
    /** Which of a patch's files this call stands for. */
    private readonly file = 0,
  ) {}

  /** One call for each file of a patch, so that a rule about paths sees them all. */
  perFile(data: Json): ToolCall[] {
    const files = this.filesIn(data.get('toolInput'));
    return files.length > 1 ? files.map((_, file) => new ToolCall(this.shape, this.cwd, file)) : [this];
  }

  /** Of the calls that `perFile` gives, the one that `data.tool` describes. */
  describedIn(data: Json): ToolCall {
    const path = textAt(data.get('tool'), 'path');
    const files = this.filesIn(data.get('toolInput'));
    const file = files.findIndex((each) => absolutePath(each, this.cwd) === path);
    return file > 0 ? new ToolCall(this.shape, this.cwd, file) : this;
  }

  describe(data: Json): Json {
    return data.with('tool', this.summarize(data.get('toolInput')));
  }

  /** `data.tool`, for this input. */
  summarize(input: Json | undefined): Json {
    const { name, kind } = this.shape;
    const [command, path, url] = FIELDS.map((field) => this.read(input, field));
    return Json.of({ name, kind, command, path, url });
  }

  /** Copies a hook's change of either format to the other. If the hook changed both, `toolInput` wins. */
  reconcile(before: Json, after: Json): Json {
    const original = before.get('toolInput');
    let input = after.get('toolInput') ?? original ?? Json.EMPTY_OBJECT;
    if (after.kind !== 'object' || (input.kind !== 'object' && input.text !== original?.text)) {
      throw new HookFailure('the answer cannot be used: data and data.toolInput must be objects');
    }
    for (const field of FIELDS) {
      const wanted = after.get('tool')?.get(field);
      const was = this.read(original, field);
      if (!wanted || wanted.kind === 'null' || wanted.value === was || this.read(input, field) !== was) continue;
      input = this.write(input, field, wanted);
    }
    const named = after.with('toolName', after.get('toolName') ?? before.get('toolName') ?? Json.NULL);
    return this.describe(named.with('toolInput', input));
  }

  private read(input: Json | undefined, field: Field): string | undefined {
    const name = this.shape[field];
    const text = name === undefined ? undefined : textAt(input, name);
    if (field !== 'path') return text;
    const path = text ?? this.filesIn(input)[this.file];
    return path ? absolutePath(path, this.cwd) : this.searchRoot();
  }

  private searchRoot(): string | undefined {
    return this.shape.kind === 'search' && this.cwd ? absolutePath(this.cwd, undefined) : undefined;
  }

  private write(input: Json, field: Field, value: Json): Json {
    if (value.kind !== 'string') throw new HookFailure(`the answer cannot be used: data.tool.${field} must be text`);
    const name = this.shape[field];
    if (name !== undefined && input.kind === 'object') return input.with(name, value);
    const patch = field === 'path' ? this.patchIn(input) : undefined;
    if (patch === undefined || /[\r\n]/.test(value.value as string)) {
      throw new HookFailure(`the answer cannot be used: this tool takes no such ${field}; change data.toolInput`);
    }
    return input.with(this.shape.patch as string, Json.of(withPatchedFile(patch, this.file, value.value as string)));
  }

  private filesIn(input: Json | undefined): string[] {
    const patch = this.patchIn(input);
    return patch ? patchedFiles(patch) : [];
  }

  private patchIn(input: Json | undefined): string | undefined {
    return this.shape.patch === undefined ? undefined : textAt(input, this.shape.patch);
  }
}

/**
 * Resolves a path by the rules of the caller's system, with forward slashes. It never uses the server's working folder.
 */
function absolutePath(path: string, cwd: string | undefined): string {
  const system = WINDOWS_PATH.test(cwd ?? path) ? win32 : posix;
  // Only the caller knows its home folder.
  const rooted = system.isAbsolute(path) || /^~([\\/]|$)/.test(path) || cwd === undefined;
  const whole = rooted ? system.normalize(path) : system.join(cwd, path);
  return (system === win32 ? whole.replaceAll('\\', '/') : whole).replace(/(?<=[^:/])\/$/, '');
}

/** The lines of a patch that name a file. Only a line feed ends a line there, and OpenCode 2 trims it. */
const HEADER = /(?<=^|\n)([^\S\n]*\*\*\* (?:Add File|Update File|Delete File|Move to):)([^\n]*)/g;

export function patchedFiles(patch: string): string[] {
  return Array.from(patch.matchAll(HEADER), ([, , path = '']) => path.trim());
}

export function withPatchedFile(patch: string, index: number, path: string): string {
  let seen = 0;
  return patch.replace(HEADER, (line, header: string) => (seen++ === index ? `${header} ${path}` : line));
}

/** An object's member, if it is a string. */
export function textAt(json: Json | undefined, key: string): string | undefined {
  const member = json?.get(key);
  return member?.kind === 'string' ? (member.value as string) : undefined;
}

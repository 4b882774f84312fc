import { posix, win32 } from 'node:path';
import { Json } from '#contracts';
import { HookFailure } from '#hooks';
import { patchedFiles, withPatchedFile } from './patch.js';
import { textAt } from './text-at.js';

const FIELDS = ['command', 'path', 'url'] as const;
type Field = (typeof FIELDS)[number];
const WINDOWS_PATH = /^([a-z]:[\\/]|\\\\)/i;

/** A tool's kind, and which fields of its own input hold the command, path or URL. */
export interface ToolShape extends Partial<Record<Field, string>> {
  /** With no server's prefix. */
  name: string;
  kind: 'shell' | 'read' | 'write' | 'search' | 'web' | 'agent' | 'mcp' | 'other';
  /** The field that holds a patch, whose headers name the paths. */
  patch?: string;
}

/** Keeps `data.tool`, which is the same for every program, and `data.toolInput` saying the same thing. */
export class ToolCall {
  constructor(
    private readonly shape: ToolShape,
    private readonly cwd: string | undefined,
    /** Which of a patch's files this call stands for. */
    private readonly file = 0,
  ) {}

  /** One call for each file of a patch, so that a rule about paths sees them all. */
  perFile(data: Json): ToolCall[] {
    const files = patchedFiles(this.patchIn(data.get('toolInput')) ?? '');
    return files.length > 1 ? files.map((_, file) => new ToolCall(this.shape, this.cwd, file)) : [this];
  }

  /** The one of `perFile` that `data.tool` describes. */
  describedIn(data: Json): ToolCall {
    const path = textAt(data.get('tool'), 'path');
    const files = patchedFiles(this.patchIn(data.get('toolInput')) ?? '');
    const file = files.findIndex((each) => absolute(each, this.cwd) === path);
    return file > 0 ? new ToolCall(this.shape, this.cwd, file) : this;
  }

  describe(data: Json): Json {
    const input = data.get('toolInput');
    const fields = FIELDS.map((field) => [field, this.read(input, field)]);
    return data.with('tool', Json.of({ name: this.shape.name, kind: this.shape.kind, ...Object.fromEntries(fields) }));
  }

  /** Carries a hook's change of either form over to the other. Where it changed both, `toolInput` stands. */
  align(before: Json, after: Json): Json {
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
    const path = text ?? patchedFiles(this.patchIn(input) ?? '')[this.file];
    return path ? absolute(path, this.cwd) : this.searchRoot();
  }

  private searchRoot(): string | undefined {
    return this.shape.kind === 'search' && this.cwd ? absolute(this.cwd, undefined) : undefined;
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

  private patchIn(input: Json | undefined): string | undefined {
    return this.shape.patch === undefined ? undefined : textAt(input, this.shape.patch);
  }
}

/** By the rules of the caller's system and with forward slashes. The server's own folder never enters it. */
function absolute(path: string, cwd: string | undefined): string {
  const system = WINDOWS_PATH.test(cwd ?? path) ? win32 : posix;
  // Only the caller knows its home folder.
  const rooted = system.isAbsolute(path) || /^~([\\/]|$)/.test(path) || cwd === undefined;
  const whole = rooted ? system.normalize(path) : system.join(cwd, path);
  return (system === win32 ? whole.replaceAll('\\', '/') : whole).replace(/(?<=[^:/])\/$/, '');
}

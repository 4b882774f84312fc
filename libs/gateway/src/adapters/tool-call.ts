import { posix, win32 } from 'node:path';
import { Json } from '#contracts';
import { HookFailure } from '#hooks';
import type { TargetList } from './target-lists.js';

const FIELDS = ['command', 'path', 'url'] as const;
type Field = (typeof FIELDS)[number];
const WINDOWS_PATH = /^([a-z]:[\\/]|\\\\)/i;

/** A tool's kind, and which fields of its own input hold the command, path or URL. */
export interface ToolShape extends Partial<Record<Field, string>> {
  /** Without the MCP server's prefix. */
  name: string;
  kind: 'shell' | 'read' | 'write' | 'search' | 'web' | 'agent' | 'mcp' | 'other';
  /** A field that names several paths or URLs, such as a patch. */
  list?: TargetList;
  /** For a program that takes other spellings of a path: the path that it will use. */
  decodePath?: (path: string) => string;
}

/**
 * A tool call appears twice in an event: as `data.toolInput`, in the coding agent's own format, and as `data.tool`, in
 * a format common to all of them. This class derives the second from the first, and keeps the two consistent.
 */
export class ToolCall {
  constructor(
    private readonly shape: ToolShape,
    private readonly cwd: string | undefined,
    /** Which of its paths or URLs this call stands for. */
    private readonly index = 0,
  ) {}

  /** One call for each path or URL that the input names, so that a rule about them sees them all. */
  perTarget(data: Json): ToolCall[] {
    const { length } = this.targetsIn(data.get('toolInput'));
    return length > 1 ? Array.from({ length }, (_, index) => new ToolCall(this.shape, this.cwd, index)) : [this];
  }

  /** Of the calls that `perTarget` gives, the one that `data.tool` describes. */
  describedIn(data: Json): ToolCall {
    const field = this.shape.list?.shownAs ?? 'path';
    const shown = textAt(data.get('tool'), field);
    const index = this.targetsIn(data.get('toolInput')).findIndex((target) => this.show(field, target) === shown);
    return index > 0 ? new ToolCall(this.shape, this.cwd, index) : this;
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
    if (name !== undefined) return this.show(field, textAt(input, name));
    return this.show(field, this.shape.list?.shownAs === field ? this.targetsIn(input)[this.index] : undefined);
  }

  private show(field: Field, text: string | undefined): string | undefined {
    if (field !== 'path') return text;
    return text ? absolutePath(this.shape.decodePath?.(text) ?? text, this.cwd) : this.searchRoot();
  }

  private searchRoot(): string | undefined {
    return this.shape.kind === 'search' && this.cwd ? absolutePath(this.cwd, undefined) : undefined;
  }

  private write(input: Json, field: Field, value: Json): Json {
    if (value.kind !== 'string') throw new HookFailure(`the answer cannot be used: data.tool.${field} must be text`);
    const name = this.shape[field];
    if (name !== undefined && input.kind === 'object') return input.with(name, value);
    const { list } = this.shape;
    if (list?.shownAs === field && input.kind === 'object') {
      const replaced = list.replace(input.get(list.field) ?? Json.NULL, this.index, value.value as string);
      if (replaced) return input.with(list.field, replaced);
    }
    throw new HookFailure(`the answer cannot be used: this tool takes no such ${field}; change data.toolInput`);
  }

  private targetsIn(input: Json | undefined): string[] {
    const { list } = this.shape;
    const value = list && input?.get(list.field);
    return list && value ? list.read(value) : [];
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

/** An object's member, if it is a string. */
export function textAt(json: Json | undefined, key: string): string | undefined {
  const member = json?.get(key);
  return member?.kind === 'string' ? (member.value as string) : undefined;
}

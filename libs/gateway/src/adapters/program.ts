import type { Json } from '#contracts';
import type { ToolShape } from './tool-call.js';

/** What one of a program's hook events is to Hookline. */
export interface Moment {
  type: string;
  /** The program's field that holds the message or the tool's output. */
  payload?: string;
  isError?: boolean;
  /** Whether the program can act on a verdict here. Where it cannot, nobody is kept waiting for an approval. */
  heeds: boolean;
}

/** What the hooks made of it. The rewrites are set only where something changed. */
export interface Outcome {
  /** Why it must not go ahead. */
  blocked?: string;
  /** Who let it go ahead, if a person did. */
  approved?: string;
  toolInput?: Json;
  toolOutput?: Json;
  content?: string;
  context?: string;
}

/** The dialect of one coding agent. */
export interface Program {
  name: string;
  momentOf(eventName: string, body: Json): Moment;
  shapeOf(toolName: string, body: Json): ToolShape;
  answer(eventName: string, outcome: Outcome): object;
  /** The event that is assumed when a request does not show its own. */
  strictestEvent: string;
}

export function isBeforeTool({ type }: Pick<Moment, 'type'>): boolean {
  return type === 'tool.pre_execute' || type === 'permission.request';
}

/** The type of an event that has no counterpart among ours: `PreCompact` becomes `claude_code.pre_compact`. */
export function foreignType(programName: string, eventName: string): string {
  const snake = (name: string): string =>
    name
      .replace(/(?<=[a-z\d])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])/g, '_')
      .replace(/\W+/g, '_')
      .toLowerCase();
  return `${snake(programName)}.${snake(eventName)}`;
}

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
  /** The text has been shown, so a block for want of a verdict would keep nothing back. */
  isTooLate?: boolean;
  /** It lists tools' results, as they are about to go to the model. */
  listsResults?: boolean;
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
  /** The texts that the program adds to a prompt, such as the files that it names. */
  attachments?: Json;
  context?: string;
}

/** The dialect of one coding agent. */
export interface Program {
  name: string;
  momentOf(eventName: string, body: Json): Moment;
  shapeOf(toolName: string, body: Json): ToolShape;
  /** `body` is the request. Of one that could not be read it has only the shape, or nothing. */
  answer(eventName: string, outcome: Outcome, body: Json): object;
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

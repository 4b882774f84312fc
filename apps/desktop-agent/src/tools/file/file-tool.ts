import { type DeviceFailureKind, Text } from '#contracts';
import { listFolders, PathGuard } from '../../files/path-guard.js';
import type { Machine } from '../../machine.js';
import { type DeviceTool, type Result, ToolFailure } from '../tool.js';

export const MAX_PATH = 4096;

export class PathInput {
  @Text({ description: 'Absolute, from `~`, or relative to the first allowed folder.', min: 1, max: MAX_PATH })
  path!: string;
}

const CAUSES: Record<string, [DeviceFailureKind, string]> = {
  ENOENT: ['not_found', 'there is no such file or folder'],
  ENOTDIR: ['invalid_input', 'a part of the path is a file, where a folder is needed'],
  EISDIR: ['invalid_input', 'it is a folder'],
  ENOTEMPTY: ['invalid_input', 'the folder is not empty'],
  ENAMETOOLONG: ['invalid_input', 'the name is too long'],
  ELOOP: ['refused', 'it was replaced by a link during the call'],
  EACCES: ['refused', 'the system denies permission'],
  EPERM: ['refused', 'the system denies permission, or another program holds it'],
  EROFS: ['refused', 'the disk is read-only'],
  EBUSY: ['busy', 'another program holds it'],
  ENOSPC: ['other', 'the disk is full'],
};

interface FileTool<Input extends object> extends Omit<DeviceTool<Input>, 'description' | 'run'> {
  description: string;
  run(input: Input, guard: PathGuard, signal: AbortSignal, machine: Machine): Promise<Result['output']>;
}

/** Defines a tool that works in the allowed folders. It adds them to the description, and translates system errors. */
export function defineFileTool<Input extends { path?: string }>(tool: FileTool<Input>): DeviceTool<Input> {
  return {
    ...tool,
    description: ({ permissions }) => `${tool.description} Allowed folders: ${listFolders(permissions.folders)}`,
    async run(input, { machine, signal }) {
      try {
        return { output: await tool.run(input, await PathGuard.create(machine), signal, machine) };
      } catch (error) {
        const cause = CAUSES[String((error as NodeJS.ErrnoException).code)];
        throw cause ? new ToolFailure(cause[0], `${input.path ?? '.'}: ${cause[1]}`) : error;
      }
    },
  };
}

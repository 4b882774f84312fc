import { Integer, OneOf } from '#contracts';
import { requireFile, statEntry } from '../../files/held.js';
import { isRunsOwn, runsOwnReason } from '../../files/programs.js';
import { defineFileTool, PathInput } from '../file/file-tool.js';
import { ToolFailure } from '../tool.js';
import { EDITOR_NAMES, type EditorName, EDITORS } from './editors.js';
import { findLaunchers, launch } from './launcher.js';
import { editorWindows } from './project.js';

class OpenInput extends PathInput {
  @Integer({ description: 'Where to put the cursor.', min: 1, max: 2 ** 31, optional: true, default: 1 })
  line?: number;

  @Integer({ description: 'Where in that line.', min: 1, max: 2 ** 31, optional: true, default: 1 })
  column?: number;

  @OneOf({ description: 'Unset: the one that is open, or else installed.', values: EDITOR_NAMES, optional: true })
  editor?: EditorName;
}

export const openTool = defineFileTool({
  name: 'editor_open',
  description: 'Shows the user a file at a line, in Cursor or VS Code.',
  input: OpenInput,
  readOnly: false,
  async run({ path, line = 1, column = 1, editor: wanted }, confinement, signal, machine) {
    const place = await confinement.target(path);
    requireFile(place, await statEntry(place));
    // The editor takes any number between colons for a position, and would open another path.
    if (place.split(':').some((part) => !Number.isNaN(Number(part)))) {
      throw new ToolFailure('invalid_input', `the editor would misread the colon in ${path}`);
    }
    const choices = wanted
      ? [wanted]
      : [...(await editorWindows(machine)).map(({ editor }) => editor), ...EDITOR_NAMES];
    for (const editor of choices) {
      const launcher = findLaunchers(editor).find((program) => !isRunsOwn(program, machine.permissions));
      if (!launcher) continue;
      signal.throwIfAborted();
      await launch(launcher, ['--goto', `${place}:${line}:${column}`]);
      return { editor, path: place, line };
    }
    const [passedOver] = choices.flatMap(findLaunchers);
    if (passedOver) throw new ToolFailure('refused', runsOwnReason(passedOver));
    const commands = new Set(choices.map((editor) => `"${EDITORS[editor].command}"`));
    throw new ToolFailure('not_found', `no ${[...commands].join(' or ')} command is on this computer's PATH`);
  },
});

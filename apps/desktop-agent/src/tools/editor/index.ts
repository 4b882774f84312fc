import { Integer, OneOf } from '#contracts';
import { isWritableByRuns, writableProgramMessage } from '../../files/programs.js';
import { requireFile, statEntry } from '../../files/safe-access.js';
import type { Machine } from '../../machine.js';
import { type EditorState, parseEditorTitle } from '../../windows/editor-title.js';
import { describeWindow, userWindows } from '../../windows/window-list.js';
import { defineFileTool, PathInput } from '../file/file-tool.js';
import { defineTool, NoInput, ToolFailure, type ToolGroup } from '../tool.js';
import { EDITOR_NAMES, type EditorName, EDITORS, findLaunchers, launch, storedProjects } from './editors.js';

const MAX_PROJECTS = 30;

class OpenInput extends PathInput {
  @Integer({ description: 'Where to put the cursor.', min: 1, max: 2 ** 31, default: 1 })
  line?: number;

  @Integer({ description: 'Where in that line.', min: 1, max: 2 ** 31, default: 1 })
  column?: number;

  @OneOf({ description: 'Unset: the one that is open, or else installed.', values: EDITOR_NAMES, optional: true })
  editor?: EditorName;
}

const openTool = defineFileTool({
  name: 'editor_open',
  description: 'Shows the user a file at a line, in Cursor or VS Code.',
  input: OpenInput,
  readOnly: false,
  async run({ path, line = 1, column = 1, editor: wanted }, guard, signal, machine) {
    const fullPath = await guard.resolveTarget(path);
    requireFile(fullPath, await statEntry(fullPath));
    // The editor takes any number between colons for a position, and would open another path.
    if (fullPath.split(':').some((part) => !Number.isNaN(Number(part)))) {
      throw new ToolFailure('invalid_input', `the editor would misread the colon in ${path}`);
    }
    const choices = wanted
      ? [wanted]
      : [...(await editorWindows(machine)).map(({ editor }) => editor), ...EDITOR_NAMES];
    for (const editor of choices) {
      const launcher = findLaunchers(editor).find((program) => !isWritableByRuns(program, machine.permissions));
      if (!launcher) continue;
      signal.throwIfAborted();
      await launch(launcher, ['--goto', `${fullPath}:${line}:${column}`]);
      return { editor, path: fullPath, line };
    }
    const [passedOver] = choices.flatMap(findLaunchers);
    if (passedOver) throw new ToolFailure('refused', writableProgramMessage(passedOver));
    const commands = new Set(choices.map((editor) => `"${EDITORS[editor].command}"`));
    throw new ToolFailure('not_found', `no ${[...commands].join(' or ')} command is on this computer's PATH`);
  },
});

interface EditorWindow extends EditorState {
  editor: EditorName;
  active: boolean;
}

/** The editors' windows, foreground first, including minimised ones. Empty if there is no display. */
async function editorWindows(machine: Machine): Promise<EditorWindow[]> {
  const windows = await machine
    .desktop()
    .then((desktop) => desktop.windows())
    .catch(() => []);
  return userWindows(windows, machine).flatMap((window) => {
    const described = describeWindow(window);
    const editor = EDITOR_NAMES.find((name) => EDITORS[name].displayName === described.displayName);
    return editor ? [{ editor, active: window.active, ...parseEditorTitle(described) }] : [];
  });
}

async function lastProjects(editor: EditorName, machine: Machine): Promise<object[]> {
  const { command, displayName } = EDITORS[editor];
  const denied = (title: string): boolean => machine.denies({ process: command, displayName, title });
  return (await storedProjects(editor))
    .map((path) => ({
      editor,
      project:
        path
          .split(/[/\\]/)
          .at(-1)
          ?.replace(/\.code-workspace$/, '') ?? path,
      path,
    }))
    .filter(({ path, project }) => !denied(path) && !denied(project) && !denied(`${project} - ${displayName}`))
    .slice(0, MAX_PROJECTS);
}

const projectTool = defineTool({
  name: 'editor_project',
  description:
    'Tells what the user has open in Cursor or VS Code. `windows` are open now, foreground first, with file and project names. ' +
    '`projects` have full paths, the last active first; the editor keeps these after it quits.',
  input: NoInput,
  readOnly: true,
  async run(_, { machine }) {
    const windows = (await editorWindows(machine)).slice(0, MAX_PROJECTS);
    const editors = new Set([...windows.map(({ editor }) => editor), ...EDITOR_NAMES]);
    const projects = (await Promise.all([...editors].map((editor) => lastProjects(editor, machine)))).flat();
    if (windows.length + projects.length === 0)
      throw new ToolFailure('not_found', 'nothing is open in Cursor or VS Code');
    return { output: { windows, projects } };
  },
});

export const editorTools: ToolGroup = {
  name: 'editor',
  tools: [openTool, projectTool],
  isAllowed: ({ permissions }) => permissions.editor,
};

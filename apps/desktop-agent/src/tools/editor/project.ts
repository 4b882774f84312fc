import type { Machine } from '../../machine.js';
import { type EditorState, readEditorTitle } from '../../windows/editor-title.js';
import { describeWindow, userWindows } from '../../windows/window-list.js';
import { defineTool, ToolFailure } from '../tool.js';
import { EDITOR_NAMES, type EditorName, EDITORS } from './editors.js';
import { storedProjects } from './stored-state.js';

const MAX_PROJECTS = 30;

interface EditorWindow extends EditorState {
  editor: EditorName;
  active: boolean;
}

class NoInput {}

/** The editors' windows, foreground first, including minimised ones. Empty if there is no display. */
export async function editorWindows(machine: Machine): Promise<EditorWindow[]> {
  const windows = await machine
    .desktop()
    .then((desktop) => desktop.windows())
    .catch(() => []);
  return userWindows(windows, machine).flatMap((window) => {
    const described = describeWindow(window);
    const editor = EDITOR_NAMES.find((name) => EDITORS[name].displayName === described.displayName);
    return editor ? [{ editor, active: window.active, ...readEditorTitle(described) }] : [];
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

export const projectTool = defineTool({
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

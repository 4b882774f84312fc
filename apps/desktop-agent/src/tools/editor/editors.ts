export const EDITOR_NAMES = ['cursor', 'vscode'] as const;
export type EditorName = (typeof EDITOR_NAMES)[number];

interface Editor {
  displayName: string;
  /** Its launcher on PATH. */
  command: string;
  /** Its folder among the user's application data. */
  dataFolder: string;
  macApp: string;
}

export const EDITORS: Record<EditorName, Editor> = {
  cursor: { displayName: 'Cursor', command: 'cursor', dataFolder: 'Cursor', macApp: 'Cursor.app' },
  vscode: { displayName: 'Visual Studio Code', command: 'code', dataFolder: 'Code', macApp: 'Visual Studio Code.app' },
};

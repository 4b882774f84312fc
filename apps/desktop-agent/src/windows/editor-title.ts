export interface EditorState {
  file?: string;
  project?: string;
}

type Reader = (title: string) => EditorState;

const DIRTY_MARKS = /^[●•*]\s*|\s*[●•*]$/g;
/** What VS Code adds to a folder's name, in English or Chinese. */
const PROJECT_NOTES = /( \((Workspace|工作区)\))?( \[[^[\]]*\])*$/;
const FILE_NAME = /\.[\p{L}\d]{1,12}$|^(Makefile|Dockerfile|LICENSE|README|Untitled-\d+)$/u;
const PAGES = /^(Welcome|Get Started|Settings|Keyboard Shortcuts|欢迎|设置)$/;

const baseName = (path: string): string | undefined => path.split(/[\\/]/).findLast(Boolean);

/** "● file - project - App", where the file, the project or both may be missing, and a profile may follow them. */
function readCode(title: string): EditorState {
  const app =
    /(^| [-—] )(Visual Studio Code|Code - OSS|VSCodium|Cursor|Windsurf|Trae( CN)?)( - Insiders)?( \[[^[\]]*\])*$/;
  const text = title.replace(/^\[Extension Development Host\] (- )?/, '').replace(app, '');
  const parts = text.replace(DIRTY_MARKS, '').split(/ [-—] /);
  // Names may hold the separator too, so the file ends at the first part that ends as a file's name does.
  const found = parts.findIndex((part) => FILE_NAME.test(part));
  const fileParts = found >= 0 ? found + 1 : Number(parts.length > 1 || PAGES.test(parts[0]!));
  const file = parts.slice(0, fileParts).join(' - ');
  return {
    file: PAGES.test(file) ? undefined : file.replace(/ \((Working Tree|Index)\).*$/, ''),
    project: parts.slice(fileParts).join(' - ').replace(PROJECT_NOTES, ''),
  };
}

/** "project – file [module]", with an en dash; older ones have "project [path] - file - App". */
function readJetBrains(title: string): EditorState {
  if (title.startsWith('Welcome to ')) return {};
  const app = / [-–] (IntelliJ IDEA|PyCharm|WebStorm|GoLand|CLion|Rider|PhpStorm|RubyMine|Android Studio)[ \d.]*$/;
  const text = title.replace(/ \(Administrator\)$/, '').replace(app, '');
  const [project = '', ...file] = text.split(text.includes(' – ') ? ' – ' : /(?<=\]) - /);
  const unnoted = (name: string): string => name.replace(/ \[[^[\]]*\]$/, '');
  return { project: unnoted(project), file: unnoted(file.join(' – ')).replace(/^(…|\.\.\.)[\\/]/, '') };
}

function matching(pattern: RegExp): Reader {
  return (title) => {
    const { file, project, folder } = pattern.exec(title)?.groups ?? {};
    return { file, project: folder ? baseName(folder) : project };
  };
}

const JETBRAINS =
  'IntelliJ IDEA,PyCharm,WebStorm,GoLand,CLion,Rider,PhpStorm,RubyMine,RustRover,DataGrip,Android Studio';

const READERS = new Map<string, Reader>([
  ...['Visual Studio Code', 'VSCodium', 'Cursor', 'Windsurf', 'Trae'].map((name) => [name, readCode] as const),
  ...JETBRAINS.split(',').map((name) => [name, readJetBrains] as const),
  ['Visual Studio', matching(/^(?<project>.+?)( \((Running|Debugging)\))?( - (?<file>.+))? - Microsoft Visual Studio/)],
  ['Sublime Text', matching(/^(?<file>.+?)( •)?( \((?<project>[^()]+)\))? - Sublime Text/)],
  ['Zed', matching(/^(?<project>.+?)( — (?<file>.+))?$/)],
  ['Eclipse', matching(/^.+? - (?<project>[^/]+)\/(?<file>.+) - Eclipse/)],
  ['Notepad++', matching(/^(?<file>.+) - Notepad\+\+/)],
  ['Vim', matching(/^(?<file>.+?)( [-+=]+)? \((?<folder>.+)\) - G?VIM\d*$/)],
  ['Emacs', matching(/^(?<file>[^*].*) - GNU Emacs/)],
  ['Kate', matching(/^(?<file>.+?) +[—–-] Kate$/)],
  ['Qt Creator', matching(/^(?<file>.+?)( \(.* @ .*\))?( \[.*\])?( - (?<project>.+))? - Qt Creator$/)],
]);

/** The file and project that an editor's title names. Empty for any other window. */
export function parseEditorTitle({ displayName, title }: { displayName: string; title: string }): EditorState {
  const read = READERS.get(displayName)?.(title.trim()) ?? {};
  const [file, project] = [read.file, read.project].map((name) => name?.replace(DIRTY_MARKS, '').trim());
  return { ...(file && { file }), ...(project && { project }) };
}

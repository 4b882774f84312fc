import { setTimeout as sleep } from 'node:timers/promises';
import { type Bounds, Integer, OneOf, Text } from '#contracts';
import type { Machine } from '../../machine.js';
import { boundingBox, contains, overlap } from '../../windows/areas.js';
import { deniedAreas } from '../../windows/denied-areas.js';
import { describeWindow, userWindows } from '../../windows/window-list.js';
import { defineTool, NoInput, ToolFailure, type ToolGroup } from '../tool.js';
import { checkActiveWindow, focusWindow, requireWindow, whyDesktopIsUnavailable } from './access.js';
import { parseChord } from './chord.js';
import { activeMonitor, lastViews, rememberView, takeScreenshot, toScreen } from './screenshot.js';

const MAX_LISTED = 100;

const WINDOW = { min: 1, max: 500 };
const COORDINATE = { min: -32_768, max: 32_767 };
/** Text is typed in pieces, each to a window that was just checked: Enter, Tab or the user may move the focus. */
const PIECES = /[^\n\t]{1,32}[\n\t]?|[\n\t]/gu;
const AFTER_ENTER_MS = 30;

const listWindows = defineTool({
  name: 'desktop_list_windows',
  description: "Lists the user's windows, foreground first, and the monitors. Bounds are in screen coordinates.",
  input: NoInput,
  readOnly: true,
  async run(_input, { machine }) {
    const desktop = await machine.desktop();
    const windows = userWindows(await desktop.windows(), machine)
      .slice(0, MAX_LISTED)
      .map((window) => ({ ...describeWindow(window), active: window.active, visible: window.visible }));
    return { output: { windows, monitors: await desktop.monitors() } };
  },
});

class ScreenshotInput {
  @Text({
    description: "Only this window's part of the screen: its id, or part of its title.",
    ...WINDOW,
    optional: true,
  })
  window?: string;

  @Integer({
    description: 'From 1, the primary. By default, that of the active window.',
    min: 1,
    max: 64,
    optional: true,
  })
  monitor?: number;
}

const screenshot = defineTool({
  name: 'desktop_screenshot',
  description:
    'Takes a picture of a monitor, or of one window, whose small text is then sharper. To click what it shows, ' +
    "give desktop_click the picture's own pixel coordinates, unscaled. Windows that the user keeps private are black.",
  input: ScreenshotInput,
  readOnly: true,
  async run(input, { machine, runId }) {
    const taken = await takeScreenshot(machine, await areaOf(input, machine));
    rememberView(runId, taken.output);
    return taken;
  },
});

async function areaOf({ window, monitor }: ScreenshotInput, machine: Machine): Promise<Bounds> {
  const desktop = await machine.desktop();
  const monitors = await desktop.monitors();
  if (window !== undefined) {
    const { bounds, visible } = await requireWindow(window, machine);
    const parts = visible ? monitors.flatMap((each) => overlap(each, bounds) ?? []) : [];
    if (parts.length === 0) throw new ToolFailure('other', 'That window is not on the screen. Focus it first');
    return boundingBox(parts);
  }
  if (monitor === undefined) return activeMonitor(desktop);
  const area = monitors[monitor - 1];
  if (!area) throw new ToolFailure('not_found', `There is no monitor ${monitor}: the last is ${monitors.length}`);
  return area;
}

class FocusInput {
  @Text({ description: "Its id, or part of its title or of its app's name.", ...WINDOW })
  window!: string;
}

const focus = defineTool({
  name: 'desktop_focus_window',
  description: 'Brings a window to the front, restoring it if it is minimised, and gives it the keyboard.',
  input: FocusInput,
  readOnly: false,
  async run({ window }, call) {
    return { output: describeWindow(await focusWindow(window, call)) };
  },
});

class ClickInput {
  @Integer({ description: 'Pixels from the left.', ...COORDINATE })
  x!: number;

  @Integer({ description: 'Pixels from the top.', ...COORDINATE })
  y!: number;

  @OneOf({
    description:
      "`screenshot` for a point in your last desktop_screenshot; `screen` for one from vision_find or a window's " +
      'bounds. By default `screenshot`, unless you have taken none or have used vision_find since.',
    values: ['screenshot', 'screen'],
    optional: true,
  })
  coordinates?: 'screenshot' | 'screen';

  @OneOf({ description: 'Which button.', values: ['left', 'middle', 'right'], default: 'left' })
  button?: 'left' | 'middle' | 'right';

  @Integer({ description: '2 for a double click.', min: 1, max: 3, default: 1 })
  count?: number;
}

export const click = defineTool({
  name: 'desktop_click',
  description: 'Clicks a point. Give it just as you saw it in a screenshot or got it from vision_find: never scale it.',
  input: ClickInput,
  readOnly: false,
  async run({ x, y, coordinates, button = 'left', count = 1 }, { machine, runId, signal }) {
    const view = coordinates === 'screen' ? undefined : lastViews.get(runId);
    if (!view && coordinates === 'screenshot')
      throw new ToolFailure('invalid_input', 'Take a desktop_screenshot first');
    const at = view ? toScreen({ x, y }, view) : { x, y };
    const desktop = await machine.desktop();
    const monitors = await desktop.monitors();
    if (!monitors.some((monitor) => contains(monitor, at))) {
      throw new ToolFailure('invalid_input', `(${x}, ${y}) is on none of the monitors: ${JSON.stringify(monitors)}`);
    }
    if (deniedAreas(await desktop.windows(), machine).some((area) => contains(area, at))) {
      throw new ToolFailure('refused', "The user's deny list names the window at that point. Nothing was clicked");
    }
    signal.throwIfAborted();
    await desktop.click(at, button, count);
    return { output: `Clicked (${x}, ${y}) of the ${view ? 'screenshot' : 'screen'}` };
  },
});

class KeysInput {
  @Text({ description: 'A window to focus first: its id, or part of its title.', ...WINDOW, optional: true })
  window?: string;
}

class TypeInput extends KeysInput {
  @Text({ description: 'In any language. A line break presses Enter, and a tab Tab.', min: 1, max: 4000 })
  text!: string;
}

export const type = defineTool({
  name: 'desktop_type',
  description: 'Types text into the active window, where its cursor is. For shortcuts, use desktop_hotkey.',
  input: TypeInput,
  readOnly: false,
  timeoutMs: 180_000,
  async run({ text, window }, call) {
    if (/[^\P{Cc}\r\n\t]/u.test(text)) {
      throw new ToolFailure('invalid_input', 'The text has a control character. Press such keys with desktop_hotkey');
    }
    if (window !== undefined) await focusWindow(window, call);
    const desktop = await call.machine.desktop();
    let typed = 0;
    for (const piece of text.replace(/\r\n?/g, '\n').match(PIECES) ?? []) {
      const outcome = typed === 0 ? 'Nothing was typed' : `Only the first ${typed} characters were typed`;
      if (!(await checkActiveWindow(call.machine, outcome)))
        throw new ToolFailure('other', `No window is active. ${outcome}`);
      await desktop.type(piece, call.signal);
      typed += Array.from(piece).length;
      if (piece.endsWith('\n')) await sleep(AFTER_ENTER_MS);
    }
    return { output: `Typed ${typed} characters` };
  },
});

class HotkeyInput extends KeysInput {
  @Text({ description: 'Such as `Ctrl+Shift+T`, `Enter` or `Alt+F4`. `Meta` is the Windows key.', min: 1, max: 100 })
  keys!: string;
}

export const hotkey = defineTool({
  name: 'desktop_hotkey',
  description: 'Presses one key, with any of Ctrl, Alt, Shift and Meta held. This is not a Mac: shortcuts use Ctrl.',
  input: HotkeyInput,
  readOnly: false,
  async run({ keys, window }, call) {
    const chord = parseChord(keys);
    if (window !== undefined) await focusWindow(window, call);
    await checkActiveWindow(call.machine, 'Nothing was pressed');
    call.signal.throwIfAborted();
    await (await call.machine.desktop()).press(chord);
    return { output: `Pressed ${[...chord.modifiers, chord.key].join('+')}` };
  },
});

export const desktopTools: ToolGroup = {
  name: 'desktop',
  tools: [listWindows, focus, click, type, hotkey, screenshot],
  isAllowed: (machine) => machine.permissions.desktop,
  whyUnavailable: whyDesktopIsUnavailable,
  async release(runId) {
    // Only the end of a run clears its screenshot. After a pause, its clicks are still in that screenshot's
    // coordinates.
    if (runId !== undefined) lastViews.delete(runId);
  },
};

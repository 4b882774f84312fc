import { type Bounds, Integer, Text } from '#contracts';
import type { Machine } from '../../machine.js';
import { around, overlap } from '../../windows/areas.js';
import { describeWindow, userWindows } from '../../windows/window-list.js';
import { defineTool, ToolFailure } from '../tool.js';
import { namedWindow } from './access.js';
import { activeMonitor, takeScreenshot } from './screenshot.js';
import { rememberView } from './views.js';

const MAX_LISTED = 100;

class NoInput {}

export const listWindows = defineTool({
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
    min: 1,
    max: 500,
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

export const screenshot = defineTool({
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
    const { bounds, visible } = await namedWindow(window, machine);
    const parts = visible ? monitors.flatMap((each) => overlap(each, bounds) ?? []) : [];
    if (parts.length === 0) throw new ToolFailure('other', 'That window is not on the screen. Focus it first');
    return around(parts);
  }
  if (monitor === undefined) return activeMonitor(desktop);
  const area = monitors[monitor - 1];
  if (!area) throw new ToolFailure('not_found', `There is no monitor ${monitor}: the last is ${monitors.length}`);
  return area;
}

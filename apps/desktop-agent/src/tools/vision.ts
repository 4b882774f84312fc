import { Text } from '#contracts';
import type { Machine } from '../machine.js';
import { whyDesktopIsUnavailable } from './desktop/access.js';
import { activeMonitor, lastViews, takeScreenshot } from './desktop/screenshot.js';
import { defineTool, type Result, type ToolGroup } from './tool.js';

/**
 * Only takes a screenshot, since the device has no model. The gateway shows it to the run's model, and maps any point
 * in the answer back to the screen.
 */
async function captureActiveMonitor(machine: Machine): Promise<Result> {
  return takeScreenshot(machine, await activeMonitor(await machine.desktop()));
}

class DescribeInput {
  @Text({ description: 'What you want to know. Without one, all of it is described.', max: 2000, optional: true })
  question?: string;
}

const describe = defineTool({
  name: 'vision_describe',
  description: "Looks at the user's screen and answers a question about it, in words.",
  input: DescribeInput,
  readOnly: true,
  run: (_input, { machine }) => captureActiveMonitor(machine),
});

class FindInput {
  @Text({ description: 'What it looks like or says, such as "the blue Send button".', min: 1, max: 2000 })
  description!: string;
}

const find = defineTool({
  name: 'vision_find',
  description: "Finds an element on the user's screen, and gives its screen coordinates, which desktop_click takes.",
  input: FindInput,
  readOnly: true,
  run(_input, { machine, runId }) {
    lastViews.delete(runId);
    return captureActiveMonitor(machine);
  },
});

export const visionTools: ToolGroup = {
  name: 'vision',
  tools: [describe, find],
  isAllowed: (machine) => machine.permissions.vision,
  whyUnavailable: whyDesktopIsUnavailable,
};

import { SOURCE_KINDS } from '../../dist/apps/desktop-agent/src/sources/index.js';
import { TOOL_GROUPS } from '../../dist/apps/desktop-agent/src/tools/index.js';

const machine = { permissions: { folders: ['C:\\Work'] }, stateFolder: 'C:\\Work\\State' };
const tools = TOOL_GROUPS.flatMap((group) => group.tools);
const signal = new AbortController().signal;
let context;

export default {
  async run(name, input) {
    const { output } = await tools.find((tool) => tool.name === name).run(input, { machine, runId: 'run', signal });
    return output;
  },
  async watch(typed) {
    const source = SOURCE_KINDS.find((kind) => kind.name === 'file');
    const report = (data) => (context = data);
    await source.connect({ machine, signal, report, fail: report }, await source.target.resolve(typed, machine));
  },
  context: () => context,
};

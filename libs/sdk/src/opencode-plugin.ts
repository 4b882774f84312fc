// `hookline setup opencode` joins this module and those that it imports into one file. So they import nothing but each
// other and Node's own modules, and no two declare the same name.
import { HooklinePlugin } from './opencode/v1.js';
import { setUpV2 } from './opencode/v2.js';

export { HooklinePlugin };

/** OpenCode 1 calls `server`, and OpenCode 2 `setup`. */
export default { id: 'hookline', server: HooklinePlugin, setup: setUpV2 };

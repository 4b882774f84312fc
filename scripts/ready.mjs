// Makes a checkout ready to run: installs and builds what is missing or stale, and otherwise does nothing.
// It runs before node_modules exists, so it may import only Node's own modules. `--dev` asks for the tools too.
import { build, generate, isBuilt, isGenerated } from './lib/compile.mjs';
import { install, isInstalled, provideExecOnWindows } from './lib/dependencies.mjs';
import { takeTurn } from './lib/turn.mjs';

const dev = process.argv.includes('--dev');
const isReady = () => isInstalled({ dev }) && isBuilt() && (!dev || isGenerated());

// An install that leaves out the compiler was asked to: it is not ours to redo.
const insideInstall = ['install', 'ci'].includes(process.env.npm_command);
if (insideInstall && !isInstalled({ dev: true })) process.exit(0);

if (!isReady()) {
  await takeTurn();
  if (!isReady()) {
    if (!isInstalled({ dev: true })) install();
    if (!isGenerated()) generate();
    if (!isBuilt()) {
      console.error('Building...');
      await build();
    }
  }
}
provideExecOnWindows();

import { setTimeout as sleep } from 'node:timers/promises';
import { startProcess, type TestProcess } from './processes.js';
import { hasProgram } from './programs.js';

export const hasDisplay = ['Xvfb', 'openbox', 'xdotool', 'xterm', 'xprop'].every((name) => hasProgram(name));

export interface Display {
  /** Such as `:3`. */
  name: string;
  /** This process's environment, for a program that is to use the display. */
  env: NodeJS.ProcessEnv;
  /** Starts a program on it, which is ended with it. */
  start(program: string, args?: string[]): TestProcess;
  /** Runs a program on it to its end, and gives what it printed. */
  run(program: string, ...args: string[]): Promise<string>;
  stop(): Promise<void>;
}

interface DisplayOptions {
  width?: number;
  height?: number;
  depth?: number;
  /** Openbox, unless this is false. */
  windowManager?: boolean;
  /** An Xauthority file whose cookie clients must show. */
  authority?: string;
}

/** Starts an X server of the test's own, on a display number that it finds free. */
export async function startDisplay(options: DisplayOptions = {}): Promise<Display> {
  const { width = 1280, height = 720, depth = 24, windowManager = true, authority } = options;
  const server = startProcess('Xvfb', [
    ...'-displayfd 1 -nolisten tcp -noreset -screen 0'.split(' '),
    `${width}x${height}x${depth}`,
    ...(authority ? ['-auth', authority] : []),
  ]);
  const name = `:${(await server.printed(/^(\d+)\n/m))[1]}`;
  const env = {
    ...process.env,
    DISPLAY: name,
    XAUTHORITY: authority ?? '/dev/null',
    WAYLAND_DISPLAY: undefined,
    XDG_SESSION_TYPE: 'x11',
    LC_ALL: 'C.UTF-8',
  };
  const programs: TestProcess[] = [];
  const display: Display = {
    name,
    env,
    start(program, args = []) {
      const started = startProcess(program, args, { env });
      programs.push(started);
      return started;
    },
    async run(program, ...args) {
      const started = display.start(program, args);
      if ((await started.exited).code !== 0) throw new Error(`${program} failed: ${started.output()}`);
      return started.output().trim();
    },
    async stop() {
      await Promise.all(programs.map((program) => program.kill()));
      await server.stop();
    },
  };
  if (windowManager) await startOpenbox(display);
  return display;
}

async function startOpenbox(display: Display): Promise<void> {
  await display.start('openbox', ['--sm-disable', '--startup', 'echo managing']).printed(/managing/);
  while (!(await display.run('xprop', '-root', '_NET_SUPPORTING_WM_CHECK')).includes('window id')) await sleep(10);
}

import { Command } from 'commander';
import { DEFAULT_URL } from '#contracts/command';
import type { ControlRequest } from './control/requests.js';
import { DEFAULT_HOTKEY, type DesktopOptions } from './setup/options.js';

const SOURCES = 'desktop, app:<window>, browser or file:<dir>';

const repeated = (value: string, earlier: string[] = []): string[] => [...earlier, value];

/** The agent's modules are imported only when a command runs, so that `hookline` starts quickly. */
export function desktopCommand(name: string): Command {
  const command: Command = new Command(name)
    .description("share this computer's context with agents, and lend them tools on it")
    .option('--pair <code>', 'get a key with a pairing code, and keep it')
    .option('--url <url>', `the gateway (default: HOOKLINE_URL, the one it was paired with, or ${DEFAULT_URL})`)
    .option('--name <name>', "what people call this device (default: the computer's name)")
    .option('--state-dir <dir>', 'where it keeps its key; one agent runs for each')
    .option('--companion', 'add a chat window, a tray icon, and a frame round each shared window')
    .option('--hotkey <keys>', `what shows and hides the companion, or none (default: ${DEFAULT_HOTKEY})`)
    .option('--watch <source>', `share ${SOURCES}; repeatable`, repeated)
    .option('--deny-app <name>', "never share this app's windows; repeatable", repeated)
    .option(
      '--deny-title <text>',
      'never share a window or tab with this in its title or address; repeatable',
      repeated,
    )
    .option('--no-default-deny', 'take password managers off the deny list')
    .option('--allow-dir <dir>', 'let runs read and change files under this folder; repeatable', repeated)
    .option('--allow-credentials [path...]', 'let runs also use credential files such as .env: these, or else all')
    .option('--allow-shell', 'let runs run any command, as you')
    .option('--allow-browser', 'let runs use a browser')
    .option('--allow-desktop', 'let runs see the screen, click and type')
    .option('--allow-vision', "let a run's model look at the screen")
    .option('--allow-editor', 'let runs open files in Cursor or VS Code, and see its project')
    .option('--devtools <port or url>', 'where your own browser has the DevTools protocol open')
    .option('--browser-path <program>', 'the browser that runs and the companion start, if not the first one found')
    .option('--show-browser', 'give the browsers that runs start a window')
    .addHelpText('after', '\nWithout --pair or a kept key, HOOKLINE_API_KEY is a key with the scope "device".')
    .hook('preAction', () => {
      // A terminal or pipe that has closed must not end the agent before it has cleaned up.
      for (const stream of [process.stdout, process.stderr]) stream.on('error', () => {});
    })
    .action(async (options: DesktopOptions): Promise<void> => {
      const [stray] = command.args;
      const known = command.commands.map((each) => each.name()).join(', ');
      if (stray !== undefined) command.error(`error: "${stray}" follows no option, and is not one of ${known}`);
      if (options.companion) return (await import('./companion/run.js')).runCompanion(options);
      if (options.hotkey !== undefined) command.error('error: --hotkey needs --companion');
      return (await import('./terminal/run.js')).runAgent(options);
    });
  remote(command, 'status', 'show the link, what is shared and what is allowed').option('--json', 'as JSON');
  remote(command, 'watch', 'start sharing').argument('<source...>', SOURCES);
  remote(command, 'unwatch', 'stop sharing').argument('<source...>', 'as status shows it, or a kind for all of it');
  remote(command, 'windows', 'list the windows that app:<window> can name').option('--json', 'as JSON');
  remote(command, 'pause', 'stop all sharing and tools');
  remote(command, 'resume', 'go on after a pause');
  return command.allowExcessArguments();
}

/** Adds a subcommand that is sent to the running agent. */
function remote(parent: Command, name: ControlRequest['command'], description: string): Command {
  const command = parent.command(name).description(description).configureHelp({ showGlobalOptions: false });
  return command.addHelpText('after', '\nGive --state-dir if the agent was started with it.').action(async () => {
    const misplaced = parent.options.find(
      (option) => option.long !== '--state-dir' && parent.getOptionValueSource(option.attributeName()) === 'cli',
    );
    if (misplaced) command.error(`error: ${misplaced.long} is for starting the agent, not for "${name}"`);
    const { runRemote } = await import('./terminal/remote.js');
    await runRemote({ command: name, sources: command.args }, command.optsWithGlobals());
  });
}

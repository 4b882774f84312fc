import type { WindowContext } from '#contracts';
import { CommandError } from '#contracts/command';
import type { AgentStatus, DesktopAgent, SourceStatus } from '../agent.js';

export interface ControlRequest {
  command: 'status' | 'watch' | 'unwatch' | 'windows' | 'pause' | 'resume' | 'show';
  sources?: string[];
}

export interface ControlAnswer {
  status: AgentStatus;
  /** The sources that `watch` or `unwatch` named. */
  sources?: SourceStatus[];
  windows?: WindowContext[];
  /** The errors for individual sources. The other sources were changed. */
  errors?: string[];
}

export async function serveRequest(agent: DesktopAgent, request: ControlRequest): Promise<ControlAnswer> {
  const done = await perform(agent, request);
  return { ...done, status: agent.status() };
}

async function perform(agent: DesktopAgent, request: ControlRequest): Promise<Omit<ControlAnswer, 'status'>> {
  switch (request.command) {
    case 'status':
      return {};
    case 'windows':
      return { windows: await agent.windows() };
    case 'pause':
    case 'resume':
      await agent[request.command]();
      return {};
    case 'watch':
      return changeSources(request, async (typed) => [await agent.connect(typed)]);
    case 'unwatch':
      return changeSources(request, async (typed) =>
        (await agent.disconnect(typed)).map((id) => ({ id, state: 'disconnected' })),
      );
    case 'show':
      throw new CommandError(
        'a desktop agent is already running with no companion; stop it, or give another --state-dir',
      );
    default:
      throw new CommandError('the running agent does not know this command; start it again');
  }
}

/** Continues after an error, because a typo in one name must not leave the other sources shared. */
async function changeSources(
  request: ControlRequest,
  change: (typed: string) => Promise<SourceStatus[]>,
): Promise<Omit<ControlAnswer, 'status'>> {
  const done = { sources: [] as SourceStatus[], errors: [] as string[] };
  for (const typed of request.sources ?? []) {
    await change(typed).then(
      (sources) => done.sources.push(...sources),
      (error: Error) => done.errors.push(error.message),
    );
  }
  return done;
}

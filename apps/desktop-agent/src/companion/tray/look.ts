import type { AgentStatus } from '../../agent.js';
import type { TrayLook } from '../../native/presence.js';
import { drawIcon } from './icon.js';

const WORDS = { online: 'Connected', connecting: 'Connecting', offline: 'No link' };

export type TrayActions = Record<'toggle' | 'show' | 'pause' | 'resume' | 'quit', () => void>;

/** The tooltip identifies the result, so callers compare tooltips to see whether the icon needs an update. */
export function trayLook({ link, paused }: Pick<AgentStatus, 'link' | 'paused'>, actions: TrayActions): TrayLook {
  const state = link.state === 'stopped' ? 'offline' : link.state;
  const words = paused ? `${WORDS[state]}, paused` : WORDS[state];
  return {
    icon: (size) => drawIcon(paused ? 'paused' : state, size),
    tooltip: `Hookline: ${words}`,
    activate: actions.toggle,
    menu: [
      { label: words },
      { label: 'Show', choose: actions.show },
      paused ? { label: 'Resume sharing', choose: actions.resume } : { label: 'Pause sharing', choose: actions.pause },
      { label: 'Quit', choose: actions.quit },
    ],
  };
}

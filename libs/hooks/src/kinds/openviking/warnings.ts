import { BUILT_IN_TYPES } from '#contracts';
import type { Draft } from '../../kind.js';
import { compilePatterns } from '../../patterns.js';
import { INBOUND_TYPES, OUTBOUND_TYPES, TOOL_TYPES } from './messages.js';
import type { OpenVikingConfig } from './openviking.config.js';

type Hook = Omit<Draft<OpenVikingConfig>, 'services'>;

const MESSAGE_TYPES = [...INBOUND_TYPES, ...OUTBOUND_TYPES];
const SYNCED_TYPES = [...MESSAGE_TYPES, ...TOOL_TYPES];

/** Where a hook will not do what its owner most likely wants. */
export function warningsFor(hook: Hook): string[] {
  const takes = compilePatterns(hook.events);
  const warnings = hook.mode === 'blocking' ? recallWarnings(takes) : syncWarnings(hook, takes);
  return warnings.filter((warning) => warning !== false);
}

function recallWarnings(takes: (type: string) => boolean): (string | false)[] {
  const stages = MESSAGE_TYPES.filter(takes);
  return [
    !INBOUND_TYPES.some(takes) &&
      'a blocking openviking hook only recalls, by data.content; subscribe it to message.generate, and sync with an async hook',
    stages.length > 1 && `memories will be searched at each of ${stages.join(', ')}; subscribe to one of them`,
  ];
}

function syncWarnings({ events, mode, ordered, config }: Hook, takes: (type: string) => boolean): (string | false)[] {
  const useful = [...SYNCED_TYPES, 'session.end'];
  const idle = events.filter((pattern) => !useful.some(compilePatterns([pattern])));
  const others = BUILT_IN_TYPES.filter((type) => takes(type) && !useful.includes(type));
  const repeats = [INBOUND_TYPES, OUTBOUND_TYPES, TOOL_TYPES].map((group) => group.filter(takes));
  return [
    !SYNCED_TYPES.some(takes) && 'no message will reach OpenViking; subscribe to message.generate',
    idle.length > 0 && `${idle.join(', ')} will be passed over: only messages, tool calls and session.end are synced`,
    events.includes('*') && `${others.join(', ')} and custom types will be passed over`,
    ...repeats.map(
      (types) => types.length > 1 && `what passes through ${types.join(' and ')} is stored once for each; keep one`,
    ),
    config.commitAfterIdleMs === 0 &&
      !takes('session.end') &&
      'sessions will never be committed, so nothing is remembered; subscribe to session.end or set commitAfterIdleMs',
    !ordered &&
      `messages may arrive out of order, or after the commit, unless the hook is ${mode === 'async' ? '' : 'async and '}ordered`,
  ];
}

import type { Kind } from '../kind.js';
import { agentKind } from './agent/agent.kind.js';
import { cardKind } from './card/card.kind.js';
import { channelKind } from './channel/channel.kind.js';
import { echoKind } from './chat/echo.kind.js';
import { reactionKind } from './chat/reaction.kind.js';
import { whitelistKind } from './chat/whitelist.kind.js';
import { httpKind } from './http/http.kind.js';
import { openVikingKind } from './openviking/openviking.kind.js';
import { promptKind } from './prompt/prompt.kind.js';
import { ruleKind } from './rule/rule.kind.js';
import { scriptKind } from './script/script.kind.js';

/** Every kind of hook. Validation and the OpenAPI document follow from this list. */
export const KINDS: readonly Kind[] = [
  httpKind,
  openVikingKind,
  promptKind,
  ruleKind,
  scriptKind,
  agentKind,
  whitelistKind,
  reactionKind,
  echoKind,
  cardKind,
];

export function kindNamed(name: string): Kind {
  const kind = name === channelKind.name ? channelKind : KINDS.find((candidate) => candidate.name === name);
  if (!kind) throw new Error(`this release has no hook kind "${name}"`);
  return kind;
}

export { namesSender } from './chat/names-sender.js';

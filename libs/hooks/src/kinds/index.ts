// One line for each kind that a tenant can use. Export nothing else: registry.ts takes every export for a kind.
export { agentKind } from './agent.kind.js';
export { cardKind } from './card.kind.js';
export { echoKind } from './chat/echo.kind.js';
export { httpKind } from './http/http.kind.js';
export { openVikingKind } from './openviking/openviking.kind.js';
export { promptKind } from './prompt/prompt.kind.js';
export { reactionKind } from './chat/reaction.kind.js';
export { ruleKind } from './rule.kind.js';
export { scriptKind } from './script.kind.js';
export { whitelistKind } from './chat/whitelist.kind.js';

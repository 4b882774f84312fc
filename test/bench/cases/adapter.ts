import type { Case } from '../figures.js';
import { ingestRates } from '../measures.js';
import type { Envelope } from '../sender.js';

/** What Claude Code posts before it runs a shell command. */
const preToolUse: Envelope = ({ number, session }) => ({
  path: '/v1/adapters/claude-code',
  body:
    `{"session_id":"${session}","transcript_path":"/home/dev/.claude/projects/shop/${session}.jsonl",` +
    `"cwd":"/home/dev/shop","permission_mode":"default","hook_event_name":"PreToolUse","tool_name":"Bash",` +
    `"tool_input":{"command":"npm test -- orders","description":"Run the tests"},"tool_use_id":"toolu_${number}"}`,
});

/** What the translation of a coding agent's hook costs. The tenant has no hooks, which would hide it. */
export const adapter: Case = async (rig) => {
  const accounts = [await rig.addTenant(0)];
  const [baseline, value] = await ingestRates(rig, { accounts }, { accounts, envelope: preToolUse });
  // An adapter answers 200 even to what it could not store.
  const stored = await rig.countRows('events WHERE type IN ($1, $2)', ['message.generate', 'tool.pre_execute']);
  if (stored !== rig.totals.accepted) rig.ledger.fault(`${stored} events are stored, of ${rig.totals.accepted}`);
  return [
    { name: "ingest, Claude Code's hook against an event", unit: '/s', value, baseline, target: { atLeast: 0.7 } },
  ];
};

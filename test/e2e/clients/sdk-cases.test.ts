import { readFileSync } from 'node:fs';
import { describe, expect, onTestFinished, test } from 'vitest';
import { parse } from 'yaml';
import { Hookline, type HooklineOptions, parseJson, stringifyJson, verifyWebhook } from '#sdk';
import { type Given, setStage, type Stage } from '../../sdk-cases/stage.js';
import { useGateway } from '../../support/gateway.js';

interface Case {
  name: string;
  given?: Given;
  client?: HooklineOptions;
  call: Record<string, any>;
  expect: object;
}

const gateway = useGateway();
const text = readFileSync(new URL('../../sdk-cases/cases.yaml', import.meta.url), 'utf8');
// Through the SDK's JSON, which keeps a bigint only where a number would be rounded.
const CASES = parseJson(stringifyJson(parse(text, { intAsBigInt: true }))) as Record<string, Case[]>;

type Seen = { ranWith: unknown[]; questions: unknown[]; context: string[] };

async function perform(hookline: Hookline, call: Case['call'], { webhook }: Stage['scene'], seen: Seen) {
  if (call.send) return hookline.send(call.send, { dryRun: call.dryRun });
  if (call.sendBatch) return hookline.sendBatch(call.sendBatch);
  if (call.request) return (hookline as any).request(call.request.method, call.request.route, call.request);
  if (call.guard) {
    const { input, returns, throws, ...options } = call.guard;
    function pay(given: unknown) {
      seen.ranWith.push(given);
      if (throws) throw new Error(throws);
      return returns;
    }
    return hookline.guard(pay, {
      ...options,
      onAsk: ({ question }) => seen.questions.push(question),
      onContext: (context) => seen.context.push(...context),
    })(input);
  }
  if (call.waitForApproval) {
    const { approvalId } = await hookline.send({ type: 'tool.pre_execute', data: { toolName: 'pay' } });
    return hookline.waitForApproval(approvalId!, call.waitForApproval);
  }
  if (call.verify) {
    const { body, headers, keys, endpoints } = webhook!;
    const secret = call.verify.with.map((name: string) => keys[name]);
    await verifyWebhook(body, headers, { secret, endpointId: endpoints[call.verify.endpoint] });
    return 'verified';
  }
  const { id } = await hookline.startRun({ agent: 'clerk', input: 'Where is my order?' });
  if (call.waitForRun) return hookline.waitForRun(id);
  const events = [];
  for await (const event of hookline.streamRun(id, call.streamRun)) events.push(event);
  const first = events[0]!.number;
  return {
    text: events.map((event) => (event.type === 'text' ? event.text : '')).join(''),
    toolOutputs: events.flatMap((event) => (event.type === 'tool_end' ? [event.output] : [])),
    first,
    hasGaps: events.some(({ number }, index) => number !== first + index),
    last: events.at(-1),
  };
}

describe.each(Object.entries(CASES))('%s', (_, cases) => {
  test.each(cases.map((each) => [each.name, each] as const))(
    '%s',
    async (_, { given, client, call, expect: wanted }) => {
      const stage = await setStage(gateway, given);
      onTestFinished(() => stage.close());
      const hookline = new Hookline({ url: stage.scene.url, apiKey: stage.scene.apiKey, retryDelayMs: 1, ...client });
      const seen: Seen = { ranWith: [], questions: [], context: [] };
      const outcome = await perform(hookline, call, stage.scene, seen).then(
        (result) => ({ result }),
        (error: Error) => ({ error: { ...error, message: error.message } }),
      );
      expect({ ...outcome, ...seen, ...(await stage.observe()) }).toMatchObject(wanted);
      expect('error' in outcome).toBe('error' in wanted);
    },
  );
});

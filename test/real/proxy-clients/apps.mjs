// The apps of apps.py, written with Vercel's AI SDK. It is loaded from the folder that this runs in.

import { createRequire } from 'node:module';
import { createInterface } from 'node:readline';

const load = createRequire(`${process.cwd()}/`);
const { generateText, stepCountIs, streamText, tool } = load('ai');
const { openai } = load('@ai-sdk/openai');
const { anthropic } = load('@ai-sdk/anthropic');
const { z } = load('zod');

// It would print them among the outcomes.
globalThis.AI_SDK_LOG_WARNINGS = false;

const [name, modelName] = process.argv.slice(2);
const providers = { 'ai chat': openai.chat, 'ai responses': openai.responses, 'ai messages': anthropic };

async function run({ prompt, stream }, charged) {
  const charge = tool({
    description: 'Charges a card.',
    inputSchema: z.object({ note: z.string() }),
    execute: ({ note }) => (charged.push(note), 'Charged to 4111 1111 1111 1111.'),
  });
  const request = { model: providers[name](modelName), prompt, tools: { charge }, stopWhen: stepCountIs(5) };
  if (!stream) return (await generateText(request)).text;
  const result = streamText({ ...request, onError() {} });
  for await (const part of result.fullStream) if (part.type === 'error') throw part.error;
  return result.text;
}

console.log(JSON.stringify({ version: load('ai/package.json').version }));
for await (const line of createInterface(process.stdin)) {
  const charged = [];
  const outcome = await run(JSON.parse(line), charged).then(
    (text) => ({ text }),
    (error) => ({ error: error.message ?? JSON.stringify(error) }),
  );
  console.log(JSON.stringify({ ...outcome, charged }));
}

import { asArray, asObject, asString, attempt, type JsonObject } from '#contracts';
import { dateNote, estimateTokens, parseJsonCompletion, type JsonSchema, userText } from '#llm';
import type { AgentSettings, RunHost } from './host.js';
import { askModel } from './model-step.js';
import { MAX_PLAN_STEPS, newPlan, type Plan } from './progress.js';
import { truncateMiddle, wrapInTag } from './prompt.js';
import type { Tool } from './tools/tool.js';

// Model calls outside the main loop: classify the request, draft a plan, review an answer. Each returns undefined if
// the model's JSON cannot be read, and the caller decides what to do then.

const REQUEST_CLASSES = ['chat', 'task', 'complex'] as const;
export type RequestClass = (typeof REQUEST_CLASSES)[number];

export interface AnswerReview {
  needsRevision: boolean;
  feedback: string;
  issues: string[];
}

/** The last few messages as text, and the memories and context that go with them. */
export type TaskSummary = { conversation: string; context?: string };

interface JsonPrompt {
  name: string;
  instructions: string;
  /** The texts to work on, keyed by the tag that wraps each in the prompt. */
  material: Record<string, string>;
  properties: Record<string, JsonSchema>;
}

const MAX_DEPTH = 16;
const MATERIAL_SHARE = 0.75;
const TEXT = { type: 'string' };

export async function classifyRequest(
  host: RunHost,
  agent: AgentSettings,
  summary: TaskSummary,
  tools: readonly Tool[],
): Promise<RequestClass | undefined> {
  const answer = await askForJson(host, agent, {
    name: 'route',
    instructions:
      'Classify the last message of the conversation. "chat": small talk, or a question that needs none of the tools. ' +
      '"task": it needs a tool or a few. "complex": it needs several dependent steps, and is worth a plan.',
    material: { tools: describeTools(tools), ...summary },
    properties: { route: { type: 'string', enum: REQUEST_CLASSES } },
  });
  return REQUEST_CLASSES.find((known) => known === answer?.route);
}

export async function draftPlan(
  host: RunHost,
  agent: AgentSettings,
  name: string,
  summary: TaskSummary,
  tools: readonly Tool[],
): Promise<Plan | undefined> {
  const answer = await askForJson(host, agent, {
    name,
    instructions:
      `${agent.instructions}\n\nDo not carry out the last request of the conversation yet. Write a plan for it, ` +
      'in the language of the request: its goal, and the fewest steps that reach it with the tools listed.',
    material: { tools: describeTools(tools), ...summary },
    properties: { goal: TEXT, steps: { type: 'array', items: objectSchema({ title: TEXT, description: TEXT }) } },
  });
  if (!Array.isArray(answer?.steps)) return undefined;
  const steps = answer.steps.slice(0, MAX_PLAN_STEPS).flatMap((each: unknown) => {
    const { title, description } = asObject(typeof each === 'string' ? { title: each } : each);
    return trimmedText(title) ? [{ title: trimmedText(title), description: trimmedText(description) }] : [];
  });
  return steps.length > 0 ? newPlan(trimmedText(answer.goal), steps) : undefined;
}

export async function reviewAnswer(
  host: RunHost,
  agent: AgentSettings,
  summary: TaskSummary,
  draft: string,
): Promise<AnswerReview | undefined> {
  const actions = host.progress.toolCalls.map(({ name, input, output }) => `${name} ${input} → ${output}`).join('\n');
  const answer = await askForJson(host, agent, {
    name: 'review',
    instructions:
      'Check a draft answer to the last request of the conversation. It needs revision only if it is wrong, misses ' +
      'part of the request, or claims what neither the context nor the actions show. Give your confidence in it from 0 to 1.',
    material: { ...summary, actions, draft },
    properties: {
      needsRevision: { type: 'boolean' },
      feedback: TEXT,
      confidence: { type: 'number' },
      issues: { type: 'array', items: TEXT },
    },
  });
  if (typeof answer?.needsRevision !== 'boolean') return undefined;
  const issues = asArray(answer.issues).map(trimmedText).filter(Boolean);
  return { needsRevision: answer.needsRevision, feedback: trimmedText(answer.feedback), issues };
}

async function askForJson(host: RunHost, agent: AgentSettings, prompt: JsonPrompt): Promise<JsonObject | undefined> {
  const material = Object.entries(prompt.material);
  // The texts share `contextTokens` characters, or most of the model's window if that is smaller.
  const shortened = (text: string, tokens: number): string => {
    const fitting = (tokens * MATERIAL_SHARE * text.length) / (estimateTokens(text) || 1);
    return truncateMiddle(text, Math.floor(Math.min(fitting, agent.contextTokens) / material.length));
  };
  const completion = await askModel(host, agent, {
    name: prompt.name,
    request: (tokens) => ({
      model: agent.model,
      maxTokens: agent.maxTokens,
      system: [
        { type: 'text', text: `${prompt.instructions.trim()}\n\nWhat is inside tags is material to work on.` },
        dateNote(host.startedAt),
      ],
      messages: [userText(material.map(([tag, text]) => wrapInTag(tag, shortened(text, tokens))).join('\n'))],
      outputSchema: objectSchema(prompt.properties),
    }),
  });
  const json = attempt(() => parseJsonCompletion(completion, MAX_DEPTH));
  return json?.kind === 'object' ? (json.value as JsonObject) : undefined;
}

function objectSchema(properties: Record<string, JsonSchema>): JsonSchema {
  return { type: 'object', properties, required: Object.keys(properties), additionalProperties: false };
}

function describeTools(tools: readonly Tool[]): string {
  return tools.map(({ name, description }) => `${name}: ${description.slice(0, 200)}`).join('\n') || 'None.';
}

function trimmedText(value: unknown): string {
  return asString(value).trim().slice(0, 2000);
}

import { expect, test } from 'vitest';
import { findFieldMistakes } from './field-mistakes.js';

test.each([
  ['tool.pre_execute', 'data.toolname == "a"', 'data.toolName?'],
  ['tool.*', 'data.tool_name == "a"', 'data.toolName?'],
  ['permission.request', 'data["toolname"] == "a"', 'data.toolName?'],
  ['*', '"toolNme" in data', 'data.toolName?'],
  ['tool.*', 'has(data.ToolInput.amount)', 'data.toolInput?'],
  ['tool.*', '["a"].exists(key, data.toolInputs[key] == 1)', 'data.toolInput?'],
  ['tool.*', 'data.tool.nmae == "a"', 'data.tool.name?'],
  ['tool.*', 'data.tool.comand == "a"', 'data.tool.command?'],
  ['tool.*', 'data.is_error', 'data.isError?'],
  ['tool.*', 'data.tool_response == "a"', 'data.toolOutput'],
  ['tool.pre_execute', 'data.toolOutput == "a"', 'only tool.post_execute'],
  ['tool.*', 'data.toolName.length > 1', 'size(data.toolName)'],
  ['message.*', 'data.contnet == "a"', 'data.content?'],
  ['*', 'type == "message.send" && data.Role == "a"', 'data.role?'],
  ['hookline.*', 'data.hook_name == "a"', 'data.hookName?'],
  ['order.paid', 'actor.nmae == "a"', 'actor.name?'],
  ['order.paid', 'actor.email == "a"', 'actor has type, id, name'],
  ['message.send', 'reply.txt == "a"', 'reply.text?'],
  ['message.send', 'sessionKey.id == "a"', 'sessionKey has no fields'],
])('on %s, %s cannot be meant', (pattern, source, advice) => {
  expect(findFieldMistakes(source, [pattern])).toEqual([{ certain: true, message: expect.stringContaining(advice) }]);
});

test.each([
  [['tool.pre_execute', 'order.paid'], 'data.tool_name == "a"'],
  [['*'], 'type.startsWith("claude_code.") && data.tool_name == "a"'],
  [['*'], 'data.Role == "a"'],
  [['message.receive'], 'metadata.userid == "a"'],
  [['message.receive'], 'data.text.contains("a")'],
  [['tool.pre_execute'], 'data.args.amount > 100'],
  [['tool.*'], 'data.output == "a"'],
])('on %j, %s is only doubtful', (events, source) => {
  expect(findFieldMistakes(source, events)).toMatchObject([{ certain: false }]);
});

test.each([
  ['message.*', 'data.context == data.comment && data.roles == data.rule && data.contents == data.note'],
  ['message.*', 'data.content[0].text == reply.metadata.anything && metadata.user_id == "a"'],
  ['tool.*', 'data.tool_use_id == data.toolId && data.tools == data.toolType && data.error == data.cwd'],
  ['tool.*', 'data.toolInput.toolname == data.tool.version && data.tool.names == data.toolOutput.role'],
  ['tool.*', 'data.list.exists(actor, actor.email == "a") && type(data.constructor) == string'],
  ['order.paid', 'data.toolname == data.Role'],
])('on %s, fields that a sender may add pass: %s', (pattern, source) => {
  expect(findFieldMistakes(source, [pattern])).toEqual([]);
});

test("a misspelt field of a run's notice is refused", () => {
  expect(findFieldMistakes('data.runid == "a"', ['hookline.run.failed'])).toEqual([
    { message: expect.stringContaining('did you mean data.runId?'), certain: true },
  ]);
});

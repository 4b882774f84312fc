import { Injectable } from '@nestjs/common';
import { Json, textOfContent } from '#contracts';
import { eventAbout, type KeyHolder, RedactionService } from '../tenancy/index.js';
import type { Program } from './program.js';
import { readReport, type Report } from './report.js';

/**
 * The last look at tools' results before Claude Code sends them to its model. It takes no replacement for a failed
 * tool's error, and none that it was not given or that does not fit the tool, so all that is left is to stop it.
 */
@Injectable()
export class ToolResultsService {
  constructor(private readonly redaction: RedactionService) {}

  /** Why the results must not be sent, if one of them holds something that a rule redacts. */
  async objection(program: Program, batch: Report, { config, actor }: KeyHolder): Promise<string | undefined> {
    const { metadata, sessionKey = null } = batch;
    if (config.hooksFor('tool.post_execute').blocking.length === 0) return undefined;
    for (const call of batch.data.get('tool_calls')?.items() ?? []) {
      const result = call.get('tool_response');
      const text = result && (textOfContent(result.value) ?? result.text);
      if (!text) continue;
      const body = batch.data.without('tool_calls').merge(call).with('hook_event_name', Json.of('PostToolUse'));
      const { data } = readReport(program, body, undefined);
      const about = eventAbout('tool.post_execute', { actor, sessionKey, metadata, data });
      const [redacted] = await this.redaction.texts(config, about, [text], 'use');
      if (redacted !== text) return "a tool's result holds text that a Hookline rule redacts";
    }
    return undefined;
  }
}

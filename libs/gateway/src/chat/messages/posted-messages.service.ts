import { Injectable } from '@nestjs/common';
import { type ChatMessage, checkMetadata, idIn } from '#chat';
import { invalidField, Json, Problem } from '#contracts';
import { AgentsStore } from '../../agents/index.js';
import { botSettingsOf, type KeyHolder } from '../../tenancy/index.js';
import { MessageIntakeService } from './message-intake.service.js';
import type { PostMessageDto } from './messages.dto.js';

/** Takes the messages that come with a key. */
@Injectable()
export class PostedMessagesService {
  constructor(
    private readonly intake: MessageIntakeService,
    private readonly agents: AgentsStore,
  ) {}

  /** Gives the message's id once it is committed. */
  async accept(caller: KeyHolder, posted: PostMessageDto, key?: string, traceparent?: string): Promise<string> {
    const { tenantId, actor, scopes } = caller;
    const { content, metadata = Json.EMPTY_OBJECT, agent = null } = posted;
    checkMetadata(metadata);
    const sessionKey = posted.sessionKey ?? idIn(metadata, 'sessionId');
    if (sessionKey === undefined)
      throw invalidField('sessionKey', 'sessionKey is required, or else metadata.sessionId');
    const repeatKey = key === undefined ? undefined : `${actor.id}:${key}`;
    if (agent !== null) await this.checkAgent(tenantId, agent, repeatKey);
    const message: ChatMessage = {
      sessionKey,
      content,
      metadata,
      agent,
      actor,
      origin: { type: 'key', mayApprove: scopes.includes('approve') },
      bot: botSettingsOf(caller.config.tenant),
    };
    const essence = JSON.stringify([sessionKey, agent, content.minified(), metadata.minified()]);
    return (await this.intake.accept(tenantId, message, { repeatKey, essence, traceparent })).id;
  }

  /** A repeat gets its first message, also with its agent gone. */
  private async checkAgent(tenantId: string, agent: string, repeatKey: string | undefined): Promise<void> {
    await this.agents.referredTo(tenantId, agent, 'agent').catch(async (error: unknown) => {
      if (!(error instanceof Problem && repeatKey && (await this.intake.hasHad(tenantId, repeatKey)))) throw error;
    });
  }
}

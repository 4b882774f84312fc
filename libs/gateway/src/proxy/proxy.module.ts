import { Module } from '@nestjs/common';
import { EventsModule } from '../events/index.js';
import { TenancyModule } from '../tenancy/index.js';
import { ConversationService } from './conversation/conversation.service.js';
import { ExtrasService } from './conversation/extras.service.js';
import { HistoryService } from './conversation/history.service.js';
import { OutcomesService } from './conversation/outcomes.service.js';
import { ProxyRecordsStore, saveProxyRecords } from './conversation/proxy-records.store.js';
import { AnswerService } from './model/answer.service.js';
import { LiteLlmController } from './litellm/litellm.controller.js';
import { LiteLlmService } from './litellm/litellm.service.js';
import { ModelProxyController } from './model/model-proxy.controller.js';
import { ModelProxyService } from './model/model-proxy.service.js';
import { StoredResponsesService } from './model/stored-responses.service.js';

/** The routes, in an api process. */
@Module({
  imports: [TenancyModule, EventsModule],
  controllers: [LiteLlmController, ModelProxyController],
  providers: [
    AnswerService,
    ConversationService,
    ExtrasService,
    HistoryService,
    LiteLlmService,
    ModelProxyService,
    OutcomesService,
    ProxyRecordsStore,
    StoredResponsesService,
  ],
})
export class ProxyModule {}

/** The database functions that this room calls. */
export const PROXY_ROUTINES = [saveProxyRecords];

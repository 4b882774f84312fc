import { Module } from '@nestjs/common';
import { MessageFinderService } from '../chat/messages/message-finder.service.js';

/** Works on chat messages that are due. The api and the hook worker import it, and a process that is both has it once. */
@Module({ providers: [MessageFinderService] })
export class MessagesModule {}

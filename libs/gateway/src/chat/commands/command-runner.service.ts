import { Injectable } from '@nestjs/common';
import {
  type BuiltInName,
  Catalog,
  type CommandEntry,
  commandIn,
  type CommandOutcome,
  type CommandRequest,
  idIn,
  isBuiltIn,
  isGroupMessage,
  levelOf,
  parseCommand,
  type ParsedCommand,
  reaches,
  UsageError,
  usageOf,
} from '#chat';
import { Json, Problem } from '#contracts';
import { KindServicesStore } from '../../delivery/index.js';
import { ConfigCacheStore } from '../../tenancy/index.js';
import { MessageControlStore } from '../messages/message-control.store.js';
import { approvalIdArgument, ChatApprovalsService, mayDecide } from './chat-approvals.service.js';
import { CommandsStore } from './commands.store.js';
import { CommandFailure, replyWith } from './kinds/command-kind.js';
import { getCommandKind } from './kinds/registry.js';

/** A command whose sender may run it. */
interface AuthorizedCommand {
  tenantId: string;
  request: CommandRequest;
  command: ParsedCommand;
  catalog: Catalog;
  /** A hook set it as `metadata.command`. */
  isFromHook: boolean;
}

/** Runs the command in a message, if it is one. */
@Injectable()
export class CommandRunnerService {
  constructor(
    private readonly commands: CommandsStore,
    private readonly approvals: ChatApprovalsService,
    private readonly control: MessageControlStore,
    private readonly configs: ConfigCacheStore,
    private readonly services: KindServicesStore,
  ) {}

  /** A denied or failed command gives a reply. This throws only for an internal error, or when it is aborted. */
  async run(tenantId: string, request: CommandRequest): Promise<CommandOutcome> {
    const { message, content, metadata } = request;
    const line = metadata.get('command')?.value;
    const isFromHook = typeof line === 'string' ? (parseCommand(line) ?? parseCommand(`/${line.trim()}`)) : null;
    const command = isFromHook ?? commandIn(content, metadata);
    if (!command) return { type: 'none' };
    const inGroup = isGroupMessage(message.metadata);
    const own = (await this.commands.listWithoutConfigs(tenantId)).filter(({ enabled }) => enabled);
    const level = levelOf(message.metadata, message.bot);
    const catalog = new Catalog(own, { level, inGroup, mayDecide: mayDecide(message) });
    const entry = catalog.find(command.name);
    if (!entry) {
      // A group may have other bots, with other commands.
      if (inGroup && !command.addressed && metadata.get('mentioned')?.value !== true) return { type: 'silent' };
      // Telegram sends /start when someone opens a chat with the bot.
      return replyWith(command.name === 'start' ? catalog.help() : catalog.unknown(command.name));
    }
    if (!catalog.allows(entry)) return replyWith(catalog.refusal(entry));
    const authorized = { tenantId, request, command, catalog, isFromHook: isFromHook !== null };
    return isBuiltIn(entry.name)
      ? replyWith(await this.runBuiltIn(entry.name, authorized))
      : this.runCustom(entry, authorized);
  }

  private async runBuiltIn(
    name: BuiltInName,
    { tenantId, request, command, catalog, isFromHook }: AuthorizedCommand,
  ): Promise<string> {
    const { sessionKey, content, metadata } = request.message;
    if (name === 'help') return catalog.help(command.args[0]);
    if (name === 'stop' && !(await this.mayStop(tenantId, request)))
      return "You may not run /stop: the answer is someone else's.";
    if (name === 'stop') return (await this.control.stop(tenantId, sessionKey)) ? 'Stopped.' : 'Nothing is running.';
    if (name === 'reset') {
      await this.control.reset(tenantId, sessionKey);
      return 'The conversation starts afresh.';
    }
    const typed = commandIn(content, metadata);
    if (isFromHook || typed?.name !== name || approvalIdArgument(typed) !== approvalIdArgument(command))
      return `/${name} counts only as its sender typed it.`;
    return this.approvals.decide(tenantId, request, command);
  }

  /**
   * Only a group admin may stop the answer to another user. This holds in every session, since several people may share
   * one that is not marked as a group. A message with no user is the caller's own, and may stop anything.
   */
  private async mayStop(tenantId: string, { message, userKey }: CommandRequest): Promise<boolean> {
    if (!userKey || reaches(levelOf(message.metadata, message.bot), 'group_admin')) return true;
    return !(await this.control.isAnsweringAnother(tenantId, message.sessionKey, userKey));
  }

  private async runCustom(
    entry: CommandEntry,
    { tenantId, request, command, catalog }: AuthorizedCommand,
  ): Promise<CommandOutcome> {
    const { id, message, metadata, resumed = false, signal } = request;
    const { name } = entry;
    try {
      const [{ spec }] = await Promise.all([this.commands.find(tenantId, name), this.configs.current(tenantId)]);
      return await getCommandKind(spec.kind).run({
        id,
        name,
        command,
        metadata,
        resumed,
        signal,
        config: spec.config,
        level: levelOf(message.metadata, message.bot),
        sessionKey: message.sessionKey,
        userId: idIn(metadata, 'userId'),
        groupId: idIn(metadata, 'groupId'),
        services: this.services.of(tenantId),
      });
    } catch (error) {
      signal?.throwIfAborted();
      if (error instanceof UsageError) return replyWith(`${error.message}\nUsage: ${usageOf(entry)}`);
      if (error instanceof Problem && error.code === 'not_found') return replyWith(catalog.unknown(name));
      if (!(error instanceof CommandFailure)) throw error;
      return replyWith(`/${name} ${error.chatMessage}`, Json.of({ error: error.message }));
    }
  }
}

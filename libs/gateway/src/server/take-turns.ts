import type { FastifyInstance, onRequestHookHandler, onSendHookHandler } from 'fastify';
import { type Lane, RequestTurns } from '../infra/index.js';
import type { Access } from '../tenancy/index.js';

/** The share of a pool's connections that one lane of one tenant may keep busy. */
const POOL_SHARE = 0.2;
const MIN_TURNS = 2;

/** Makes authenticated requests take turns. Routes that take in events have their own admission. */
export function takeTurns(fastify: FastifyInstance, poolSize: number): void {
  const turns = new RequestTurns(Math.max(MIN_TURNS, Math.round(poolSize * POOL_SHARE)));
  fastify.decorateRequest('turn', undefined);
  fastify.addHook('onRoute', (route) => {
    const lane = route.config?.access && laneOf(route.config.access, String(route.method));
    if (!lane) return;
    route.onRequest = [route.onRequest ?? []].flat().concat(waitForTurn(turns, lane));
    route.onSend = [route.onSend ?? []].flat().concat(leaveTurn);
  });
}

function laneOf({ requires, ingests, traced, standalone, lane }: Access, method: string): Lane | undefined {
  if (ingests || traced || standalone) return undefined;
  if (lane) return lane;
  if (Array.isArray(requires) && (requires.includes('events') || requires.includes('approve'))) return 'live';
  return method === 'GET' || method === 'HEAD' ? 'read' : 'change';
}

function waitForTurn(turns: RequestTurns, lane: Lane): onRequestHookHandler {
  return (request, { raw }, done) => {
    const enter = (): void => {
      try {
        if (raw.destroyed) return;
        turns.enter(request.caller?.tenantId ?? 'admin', lane, raw, (turn) => {
          request.turn = turn;
          done();
        });
      } catch (error) {
        done(error as Error);
      }
    };
    // A pipelined request hears of no hang-up until the answers before it have gone.
    if (raw.socket) enter();
    else raw.once('socket', enter);
  };
}

const leaveTurn: onSendHookHandler = ({ turn }, _, payload, done) => {
  if (typeof payload === 'string') turn?.setUnsent(payload.length);
  turn?.leave();
  done(null, payload);
};

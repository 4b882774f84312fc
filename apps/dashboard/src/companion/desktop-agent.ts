import { useEffect, useState } from 'react';
import type { CompanionAction, CompanionView } from '../../../desktop-agent/src/companion/view.js';
import { ApiError, requestHeaders } from '../api/client.js';
import { writeStorage, readStorage } from '../shell/storage.js';
import { toast } from '../ui/index.js';

export type { CompanionView };

async function request(path: string, body?: string): Promise<Response> {
  const response = await fetch(`/local/${path}`, { method: body ? 'POST' : 'GET', headers: requestHeaders, body });
  if (!response.ok) throw new ApiError(response.status, (await response.json().catch(() => null)) ?? {});
  return response;
}

/** Sends the desktop agent a GET, or a POST if there is a body. */
export async function callDesktopAgent<Answer>(path: string, body?: object): Promise<Answer> {
  return (await request(path, body && JSON.stringify(body))).json();
}

/** On failure, shows a toast and resolves to false. */
export function sendAction(action: CompanionAction): Promise<boolean> {
  return callDesktopAgent('actions', action).then(
    () => true,
    (error: Error) => (toast(error.message, 'danger'), false),
  );
}

/** Uses a bearer token, because the browser would send a cookie to every other port of this computer too. */
async function authenticate(): Promise<void> {
  const ticket = location.hash.slice(1);
  history.replaceState(null, '', '/');
  const token: string | undefined = ticket
    ? await (await request('token', ticket)).json()
    : readStorage('sessionStorage', 'token');
  writeStorage('sessionStorage', 'token', token);
  requestHeaders.authorization = `Bearer ${token}`;
}

async function followView(see: (view: CompanionView) => void): Promise<never> {
  await authenticate();
  const reader = (await request('view')).body!.pipeThrough(new TextDecoderStream()).getReader();
  let rest = '';
  for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
    const lines = (rest + chunk.value).split('\n');
    rest = lines.pop() ?? '';
    if (lines.length > 0) see(JSON.parse(lines.at(-1)!));
  }
  throw new Error('the view has ended');
}

/** The desktop agent's live state, until there is an error. Only one component may call this. */
export function useCompanionView(): { view?: CompanionView; error?: Error } {
  const [state, setState] = useState({});
  useEffect(() => void followView((view) => setState({ view })).catch((error: Error) => setState({ error })), []);
  return state;
}

// WinEvents reach only a thread that waits for messages, which Node's own thread cannot do.
import { parentPort, workerData } from 'node:worker_threads';
import koffi from 'koffi';
import { type Handle, kernel32, user32, WIN_EVENT_CALLBACK } from './bindings.js';

const EVENT_OBJECT_DESTROY = 0x8001;
const EVENT_RANGES = [
  [0x0003, 0x0003], // foreground
  [0x0016, 0x0017], // minimised, restored
  [EVENT_OBJECT_DESTROY, 0x8003], // destroyed, shown, hidden
  [0x800b, 0x800c], // moved or resized, renamed
  [0x8017, 0x8018], // cloaked, uncloaked
] as const;
const WINEVENT_OUTOFCONTEXT = 0;
const OBJID_WINDOW = 0;
const CHILDID_SELF = 0;
const GA_ROOT = 2;
const INFINITE = 0xffff_ffff;
const QS_ALLINPUT = 0x4ff;
const MWMO_INPUTAVAILABLE = 0x4;
const PM_REMOVE = 1;
/** WAIT_OBJECT_0 plus the number of handles. */
const MESSAGE_WAITING = 1;
/** A drag raises an event for every pixel. */
const QUIET_MS = 15;

const stop = workerData as Handle;
let changed = false;

const onEvent = koffi.register((_hook: Handle, event: number, window: Handle, object: number, child: number) => {
  // The pointer, carets and controls raise the same events.
  if (!window || object !== OBJID_WINDOW || child !== CHILDID_SELF) return;
  changed ||= event === EVENT_OBJECT_DESTROY || user32.GetAncestor(window, GA_ROOT) === window;
}, WIN_EVENT_CALLBACK);
const hooks = EVENT_RANGES.map(([first, last]) =>
  user32.SetWinEventHook(first, last, 0, onEvent, 0, 0, WINEVENT_OUTOFCONTEXT),
);

const handles = BigInt64Array.of(BigInt(stop));
const message = Buffer.alloc(48);
while (user32.MsgWaitForMultipleObjectsEx(1, handles, INFINITE, QS_ALLINPUT, MWMO_INPUTAVAILABLE) === MESSAGE_WAITING) {
  while (user32.PeekMessageW(message, 0, 0, 0, PM_REMOVE)) user32.DispatchMessageW(message);
  if (changed) parentPort!.postMessage(null);
  changed = false;
  kernel32.WaitForSingleObject(stop, QUIET_MS);
}

for (const hook of hooks) user32.UnhookWinEvent(hook);
koffi.unregister(onEvent);

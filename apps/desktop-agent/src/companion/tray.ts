import type { AgentStatus } from '../agent.js';
import type { Picture } from '../native/desktop.js';
import type { TrayConfig } from '../native/native-ui.js';

const WORDS = { online: 'Connected', connecting: 'Connecting', offline: 'No link' };

/** Shapes are signed distance functions (negative inside) on a square with this side. */
const SIDE = 32;

export type TrayActions = Record<'toggle' | 'show' | 'pause' | 'resume' | 'quit', () => void>;

/** The tooltip identifies the result, so callers compare tooltips to see whether the icon needs an update. */
export function buildTrayConfig(
  { link, paused }: Pick<AgentStatus, 'link' | 'paused'>,
  actions: TrayActions,
): TrayConfig {
  const state = link.state === 'stopped' ? 'offline' : link.state;
  const words = paused ? `${WORDS[state]}, paused` : WORDS[state];
  return {
    icon: (size) => drawIcon(paused ? 'paused' : state, size),
    tooltip: `Hookline: ${words}`,
    activate: actions.toggle,
    menu: [
      { label: words },
      { label: 'Show', choose: actions.show },
      paused ? { label: 'Resume sharing', choose: actions.resume } : { label: 'Pause sharing', choose: actions.pause },
      { label: 'Quit', choose: actions.quit },
    ],
  };
}

type Shape = (x: number, y: number) => number;

const tile: Shape = (x, y) => Math.hypot(Math.max(Math.abs(x - 16) - 8, 0), Math.max(Math.abs(y - 16) - 8, 0)) - 7.5;

function stroke(fromX: number, fromY: number, toX: number, toY: number, radius = 1.7): Shape {
  const [dx, dy] = [toX - fromX, toY - fromY];
  return (x, y) => {
    const along = Math.min(Math.max(((x - fromX) * dx + (y - fromY) * dy) / (dx * dx + dy * dy), 0), 1);
    return Math.hypot(x - fromX - along * dx, y - fromY - along * dy) - radius;
  };
}

const bend: Shape = (x, y) => (y < 20 ? SIDE : Math.abs(Math.hypot(x - 15, y - 20) - 5) - 1.7);
const eye: Shape = (x, y) => Math.hypot(x - 20, y - 8.5) - 3.2;
const HOOK = [eye, stroke(20, 11, 20, 20), bend, stroke(10, 20, 10, 16.5), stroke(10, 16.5, 13, 19)];

/** Each state has its own symbol, so that colour is not the only difference. */
const ICONS = {
  online: { colour: 0x4f46e5, marks: HOOK },
  connecting: { colour: 0x6b7280, marks: [9, 16, 23].map((x) => stroke(x, 16, x, 16.1, 2.3)) },
  offline: { colour: 0xcf2339, marks: [stroke(16, 8, 16, 17, 2.2), stroke(16, 24, 16, 24.1, 2.4)] },
  paused: { colour: 0xb86a00, marks: [12, 20].map((x) => stroke(x, 10, x, 22, 2.2)) },
};

function drawIcon(name: keyof typeof ICONS, size: number): Picture {
  const { colour, marks } = ICONS[name];
  const pixels = Buffer.alloc(size * size * 4);
  const unit = SIDE / size;
  for (let index = 0; index < size * size; index++) {
    const [x, y] = [((index % size) + 0.5) * unit, (Math.floor(index / size) + 0.5) * unit];
    const cover = (shape: Shape): number => Math.min(Math.max(0.5 - shape(x, y) / unit, 0), 1);
    const white = Math.max(...marks.map(cover));
    const channels = [16, 8, 0].map((shift) => ((colour >> shift) & 255) * (1 - white) + 255 * white);
    pixels.set([...channels, 255 * cover(tile)].map(Math.round), index * 4);
  }
  return { width: size, height: size, pixels };
}

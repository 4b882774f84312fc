import { isDeepStrictEqual } from 'node:util';
import type { Bounds } from '#contracts';
import { coalesce } from '../../coalesce.js';
import type { Desktop } from '../../native/desktop.js';
import type { NativeUi, Overlay } from '../../native/native-ui.js';
import { frameAreas } from './geometry.js';

const THICKNESS = 3;

/** Distinct colours that show on light and dark. None is amber, which the window picker uses. */
const PALETTE = [0x6366f1, 0x10b981, 0xec4899, 0x0ea5e9, 0xef4444, 0x84cc16, 0xa855f7, 0x14b8a6];

export interface OverlaysOptions {
  /** In pixels at a scale of 1. */
  thickness?: number;
  /** Called when the frames could not be redrawn after a change. The next change tries again. */
  failed?: (error: Error) => void;
}

interface Frame {
  overlay: Overlay;
  colour: number;
  areas: Bounds[];
}

/** Coloured frames that follow windows as they move. While there are no frames, it does not watch the desktop. */
export class Overlays {
  private wanted = new Map<string, number>();
  private readonly frames = new Map<string, Frame>();
  private readonly refresh = coalesce(() => this.draw());
  private stopWatching?: () => void;
  private closed = false;

  constructor(
    private readonly desktop: Pick<Desktop, 'windows' | 'onChange'>,
    private readonly ui: Pick<NativeUi, 'addOverlay' | 'screens'>,
    private readonly options: OverlaysOptions = {},
  ) {}

  /** Frames exactly these windows, each an id with a colour as 0xRRGGBB. Resolves when they are drawn. */
  set(colours: Iterable<readonly [windowId: string, colour: number]>): Promise<void> {
    this.wanted = new Map(this.closed ? [] : colours);
    if (this.wanted.size > 0) {
      this.stopWatching ??= this.desktop.onChange(() => {
        this.refresh().catch((error: Error) => this.options.failed?.(error));
      });
    } else {
      this.stopWatching?.();
      this.stopWatching = undefined;
    }
    return this.refresh();
  }

  close(): Promise<void> {
    this.closed = true;
    return this.set([]);
  }

  private async draw(): Promise<void> {
    const { wanted } = this;
    const [windows, screens] =
      wanted.size > 0 ? await Promise.all([this.desktop.windows(), this.ui.screens()]) : [[], []];
    const open = new Map([...wanted].filter(([id]) => windows.some((window) => window.id === id)));
    for (const [id, { overlay, colour }] of this.frames) {
      if (open.get(id) === colour) continue;
      this.frames.delete(id);
      await overlay.close();
    }
    for (const [id, colour] of open) {
      const frame = this.frames.get(id) ?? { overlay: await this.ui.addOverlay(colour), colour, areas: [] };
      this.frames.set(id, frame);
      const areas = frameAreas(id, windows, screens, this.options.thickness ?? THICKNESS);
      if (isDeepStrictEqual(areas, frame.areas)) continue;
      await frame.overlay.paint(areas);
      frame.areas = areas;
    }
  }
}

/** A window keeps its colour while it is shared, and a new one gets the least used colour. */
export function frameColours(windowIds: readonly string[], before: ReadonlyMap<string, number>): Map<string, number> {
  const colours = new Map([...before].filter(([id]) => windowIds.includes(id)));
  const uses = (colour: number): number => [...colours.values()].filter((each) => each === colour).length;
  for (const id of windowIds) if (!colours.has(id)) colours.set(id, PALETTE.toSorted((a, b) => uses(a) - uses(b))[0]!);
  return colours;
}

export function cssColour(colour: number | undefined): string | undefined {
  return colour === undefined ? undefined : `#${colour.toString(16).padStart(6, '0')}`;
}

import type { Bounds } from '#contracts';
import { contains } from '../../../windows/areas.js';
import type { Point } from '../../desktop.js';
import type { XConnection } from '../connection.js';
import { EVENT_MASKS } from '../protocol.js';
import { readScreens } from '../screen.js';
import { createWindow, ignore, pixelOf, setWindowType } from './drawing.js';

const COLOURS = { paper: 0xffffff, edge: 0x9ca3af, ink: 0x111827, faint: 0x6b7280, accent: 0x4f46e5 };
const FAMILIES = ['dejavu sans', 'liberation sans', 'helvetica', 'fixed'];
/** At a scale of 1. */
const [FONT_SIZE, SIDE_MARGIN, LINE_MARGIN] = [13, 12, 5];
const MAX_LABEL = 80;

export interface Row {
  label: string;
  faint?: boolean;
}

interface Layout {
  window: number;
  context: number;
  bounds: Bounds;
  rows: Row[];
  rowHeight: number;
  /** Where the text starts in a row. */
  pen: Point;
  pixels: Record<keyof typeof COLOURS, number>;
}

/** Rows of text beside the tray's icon: its menu or its tooltip. */
export class Popup {
  readonly window: number;
  private highlighted?: number;
  private readonly stop: () => void;

  private constructor(
    private readonly x: XConnection,
    private readonly layout: Layout,
  ) {
    this.window = layout.window;
    this.stop = x.onEvent(({ name, wid, count }) => {
      if (name === 'Expose' && wid === this.window && count === 0) this.draw().catch(ignore);
    });
  }

  static async open(x: XConnection, icon: Bounds, wanted: Row[], type: 'POPUP_MENU' | 'TOOLTIP'): Promise<Popup> {
    const screens = await readScreens(x);
    const { bounds: screen, scale } = screens.find(({ bounds }) => contains(bounds, icon)) ?? screens[0]!;
    const { font, unknown } = await openFont(x, Math.round(FONT_SIZE * scale));
    const rows = wanted.map((row) => ({
      ...row,
      label: simplifyPunctuation(row.label).replace(unknown, '?').slice(0, MAX_LABEL),
    }));
    const extents = await Promise.all(rows.map(({ label }) => x.request('QueryTextExtents', font, label)));
    const [side, line] = [Math.round(SIDE_MARGIN * scale), Math.round(LINE_MARGIN * scale)];
    const { fontAscent, fontDescent } = extents[0]!;
    const rowHeight = fontAscent + fontDescent + 2 * line;
    const width = Math.max(...extents.map(({ overallWidth }) => overallWidth)) + 2 * side;
    const bounds = placeBeside(icon, width, rowHeight * rows.length, screen);
    const named = Object.entries(COLOURS).map(async ([name, colour]) => [name, await pixelOf(x, colour)]);
    const pixels = Object.fromEntries(await Promise.all(named)) as Layout['pixels'];
    const attributes = { backgroundPixel: pixels.paper, overrideRedirect: 1, eventMask: EVENT_MASKS.exposure };
    const window = await createWindow(x, bounds, attributes);
    const context = x.client.AllocID();
    await Promise.all([
      x.request('CreateGC', context, window, { font }),
      x.request('CloseFont', font),
      setWindowType(x, window, type),
      x.setProperty(window, '_NET_WM_NAME', 'UTF8_STRING', rows.map(({ label }) => label).join(', ')),
    ]);
    const pen = { x: side, y: line + fontAscent };
    const popup = new Popup(x, { window, context, bounds, rows, rowHeight, pen, pixels });
    await x.request('MapWindow', window);
    return popup;
  }

  /** `at` is in screen coordinates. */
  rowAt(at: Point): number | undefined {
    const { bounds, rowHeight } = this.layout;
    return contains(bounds, at) ? Math.floor((at.y - bounds.y) / rowHeight) : undefined;
  }

  highlight(row: number | undefined): void {
    if (row === this.highlighted) return;
    this.highlighted = row;
    this.draw().catch(ignore);
  }

  async close(): Promise<void> {
    this.stop();
    const { x, window, layout } = this;
    await Promise.all([x.request('FreeGC', layout.context), x.request('DestroyWindow', window)]).catch(ignore);
  }

  private async draw(): Promise<void> {
    const { x } = this;
    const { window, context, bounds, rows, rowHeight, pen, pixels } = this.layout;
    const use = (foreground: number): Promise<void> => x.request('ChangeGC', context, { foreground });
    await Promise.all([
      ...rows.flatMap(({ label, faint }, index) => {
        const isLit = index === this.highlighted;
        return [
          use(isLit ? pixels.accent : pixels.paper),
          x.request('PolyFillRectangle', window, context, [0, index * rowHeight, bounds.width, rowHeight]),
          use(isLit ? pixels.paper : faint ? pixels.faint : pixels.ink),
          x.request('PolyText16', window, context, pen.x, index * rowHeight + pen.y, [label]),
        ];
      }),
      use(pixels.edge),
      x.request('PolyRectangle', window, context, [0, 0, bounds.width - 1, bounds.height - 1]),
    ]);
  }
}

/** The server's fonts often lack typographic dashes and quotes. */
function simplifyPunctuation(label: string): string {
  return label
    .normalize('NFKC')
    .replace(/\p{Pd}/gu, '-')
    .replace(/[‘’]/g, "'")
    .replace(/[“”]/g, '"');
}

/** Opens a server-side font, and returns a pattern for the characters that it cannot draw. Every server has "fixed". */
async function openFont(x: XConnection, size: number): Promise<{ font: number; unknown: RegExp }> {
  const font = x.client.AllocID();
  const opens = (name: string): Promise<boolean> =>
    x.request('OpenFont', font, name).then(
      () => true,
      () => false,
    );
  for (const family of FAMILIES) {
    const name = `-*-${family}-medium-r-*--${size}-*-*-*-*-*`;
    if (await opens(`${name}-iso10646-1`)) return { font, unknown: /[^ -\uffff]/gu };
    if (await opens(`${name}-iso8859-1`)) return { font, unknown: /[^ -\xff]/gu };
  }
  await x.request('OpenFont', font, 'fixed');
  return { font, unknown: /[^ -\xff]/gu };
}

/** Under the icon if there is room, or else over it. */
function placeBeside(icon: Bounds, width: number, height: number, screen: Bounds): Bounds {
  const under = icon.y + icon.height;
  const y = under + height <= screen.y + screen.height ? under : icon.y - height;
  const x = Math.min(icon.x, screen.x + screen.width - width);
  return { x: Math.max(x, screen.x), y: Math.max(y, screen.y), width, height };
}

export const SOURCE_STATES = ['disconnected', 'connecting', 'connected', 'error'] as const;
export type SourceState = (typeof SOURCE_STATES)[number];

export const APP_TYPES = ['browser', 'ide', 'design', 'communication', 'productivity', 'media', 'other'] as const;
export type AppType = (typeof APP_TYPES)[number];

/** In the screen's own pixels, from the top left of the whole desktop. */
export interface Bounds {
  x: number;
  y: number;
  width: number;
  height: number;
}

export interface WindowContext {
  id: string;
  title: string;
  process: string;
  displayName: string;
  type: AppType;
  bounds: Bounds;
}

export interface DesktopContext {
  /** Null when no window has the focus, or the one that has is denied. */
  active: WindowContext | null;
  /** Foreground first. */
  windows: WindowContext[];
}

export interface AppContext extends WindowContext {
  /** These two are an editor's. */
  file?: string;
  project?: string;
}

export interface BrowserContext {
  app: string | null;
  /** Null where the DevTools protocol is not open. */
  url: string | null;
  title: string | null;
  tabs: { id: string; url: string; title: string; active: boolean }[];
}

export interface FileContext {
  folder: string;
  /** Newest first. Paths are relative to the folder. */
  changes: { path: string; change: 'added' | 'changed' | 'removed'; at: string }[];
}

/** A picture of `width` by `height` pixels that shows `area` of the screen. */
export interface ScreenView {
  area: Bounds;
  width: number;
  height: number;
}

/** Where the middle of a picture's pixel is on the screen. Undefined for a point outside the picture. */
export function toScreenPoint(
  x: number,
  y: number,
  { area, width, height }: ScreenView,
): { x: number; y: number } | undefined {
  if (x < 0 || y < 0 || x >= width || y >= height) return undefined;
  return {
    x: area.x + Math.floor(((Math.floor(x) + 0.5) * area.width) / width),
    y: area.y + Math.floor(((Math.floor(y) + 0.5) * area.height) / height),
  };
}

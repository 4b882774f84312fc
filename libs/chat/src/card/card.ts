export const CARD_THEMES = ['light', 'dark'] as const;
export const MAX_CARD_CHARACTERS = 20_000;

/** Lengths are in pixels before the picture is scaled up for dense screens. */
export interface CardRequest {
  markdown: string;
  theme: (typeof CARD_THEMES)[number];
  width: number;
  fontSize: number;
  maxHeight: number;
  footer?: string;
  /** The limit on the PNG's length in base64. */
  maxBytes: number;
}

/** A PNG in base64, or why the text is better sent as it is. The reason never quotes the text. */
export type Card = { image: string } | { refused: string };

/** The text cannot be drawn completely and legibly, so it is sent as text. */
export class UndrawableError extends Error {}

export type Colour = 'page' | 'text' | 'muted' | 'link' | 'panel' | 'border';

export const THEMES: Record<CardRequest['theme'], Record<Colour, string>> = {
  light: { page: '#ffffff', text: '#1c2024', muted: '#5c6570', link: '#0b62d0', panel: '#f0f2f5', border: '#d3d8de' },
  dark: { page: '#17191d', text: '#e8eaed', muted: '#a3abb5', link: '#74b3ff', panel: '#282c33', border: '#434a54' },
};

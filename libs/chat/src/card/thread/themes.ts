import type { CardRequest } from '../card.js';

export type Colour = 'page' | 'text' | 'muted' | 'link' | 'panel' | 'border';

export const THEMES: Record<CardRequest['theme'], Record<Colour, string>> = {
  light: { page: '#ffffff', text: '#1c2024', muted: '#5c6570', link: '#0b62d0', panel: '#f0f2f5', border: '#d3d8de' },
  dark: { page: '#17191d', text: '#e8eaed', muted: '#a3abb5', link: '#74b3ff', panel: '#282c33', border: '#434a54' },
};

import { type Colour, UndrawableError } from '../card.js';
import { type TextRun, widthOf } from './lines.js';

export const LINE_HEIGHT = 1.6;

export interface Column {
  x: number;
  width: number;
}

export interface Box extends Column {
  y: number;
  height: number;
  colour: Colour;
  radius?: number;
}

/** What is to be painted, and where. It fills from the top. */
export class Page {
  readonly boxes: Box[] = [];
  readonly texts: { run: TextRun; x: number; baseline: number }[] = [];
  y = 0;

  constructor(private readonly maxHeight: number) {}

  advance(height: number): void {
    this.y += height;
    if (this.y > this.maxHeight) throw new UndrawableError(`the card would be taller than ${this.maxHeight} pixels`);
  }

  /** `align` is 0 for left, 0.5 for centre and 1 for right. */
  write(lines: readonly TextRun[][], column: Column, size: number, align = 0): void {
    for (const line of lines) {
      let x = column.x + (column.width - widthOf(line)) * align;
      const baseline = Math.round(this.y + size * 1.17);
      for (const run of line) {
        const { shaded, struck, colour } = run.style;
        const across = { x: Math.floor(x), width: Math.ceil(run.width) + 1 };
        if (shaded) this.boxes.push({ ...across, y: baseline - size, height: size * 1.35, colour: 'panel' });
        if (struck) this.boxes.push({ ...across, y: Math.round(baseline - size * 0.33), height: 1, colour });
        this.texts.push({ run, x, baseline });
        x += run.width;
      }
      this.advance(size * LINE_HEIGHT);
    }
  }

  rule(column: Column): void {
    this.boxes.push({ ...column, y: Math.round(this.y), height: 1, colour: 'border' });
  }

  /** Puts a box behind whatever `fill` adds, and as tall as that. */
  behind(box: Omit<Box, 'y' | 'height'>, fill: () => void): void {
    const placed: Box = { ...box, y: this.y, height: 0 };
    this.boxes.push(placed);
    fill();
    placed.height = this.y - placed.y;
  }
}

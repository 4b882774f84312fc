import { createCanvas } from '@napi-rs/canvas';
import type { Card, CardRequest } from '../card.js';
import { layOut } from './layout.js';
import { setFont } from './lines.js';
import { type Page, THEMES } from './page.js';
import { encodePng } from './png.js';
import { Refusal } from './refusal.js';

/** The sharpest that fits is used. */
const SCALES = [2, 1.5, 1];
/** Telegram's limit on a photo's width and height together. */
const MAX_SIDES = 10_000;
const MAX_PIXELS = 10_000_000;

export function drawCard(request: CardRequest): Card {
  let page: Page;
  try {
    page = layOut(request);
  } catch (error) {
    if (error instanceof Refusal) return { refused: error.message };
    throw error;
  }
  let bytesAtOne = 0;
  for (const scale of SCALES) {
    const width = Math.ceil(request.width * scale);
    const height = Math.ceil(page.y * scale);
    if (width + height > MAX_SIDES || width * height > MAX_PIXELS) continue;
    if (scale > 1 && bytesAtOne * scale > request.maxBytes) continue;
    const image = paint(page, request, width, height, scale).toString('base64');
    if (image.length <= request.maxBytes) return { image };
    // The PNG's size grows about linearly with the scale, so scales that cannot fit are skipped.
    bytesAtOne = image.length / scale;
  }
  return { refused: 'the picture would not fit in the event' };
}

function paint(page: Page, { theme }: CardRequest, width: number, height: number, scale: number): Buffer {
  const colours = THEMES[theme];
  const canvas = createCanvas(width, height);
  const context = canvas.getContext('2d');
  context.fillStyle = colours.page;
  context.fillRect(0, 0, width, height);
  context.scale(scale, scale);
  for (const box of page.boxes) {
    context.fillStyle = colours[box.colour];
    context.beginPath();
    context.roundRect(box.x, box.y, box.width, box.height, box.radius ?? 0);
    context.fill();
  }
  for (const { run, x, baseline } of page.texts) {
    context.fillStyle = colours[run.style.colour];
    setFont(context, run);
    context.fillText(run.text, x, baseline);
  }
  const png = encodePng(context.getImageData(0, 0, width, height).data, width, height);
  // Gives the pixels back now: the garbage collector does not know how large they are.
  canvas.width = canvas.height = 1;
  return png;
}

import { onebot } from './onebot/onebot.js';
import type { Platform } from './platform.js';
import { telegram } from './telegram/telegram.js';

export const PLATFORMS: readonly Platform[] = [onebot, telegram];

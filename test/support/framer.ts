import type { Display } from './display.js';
import type { TestProcess } from './processes.js';

const BUILT = new URL('../../dist/apps/desktop-agent/src/', import.meta.url).href;

/** The built agent's frames in a process of their own, which can be killed or measured. */
export async function startFramer(
  display: Display,
  frames: [windowId: string, colour: number][],
): Promise<TestProcess> {
  const script = `
    const { openDesktop, openNativeUi } = await import(${JSON.stringify(`${BUILT}native/open.js`)});
    const { Overlays } = await import(${JSON.stringify(`${BUILT}companion/overlays/overlays.js`)});
    await new Overlays(await openDesktop(), await openNativeUi()).set(${JSON.stringify(frames)});
    console.log('frames are drawn');`;
  const framer = display.start(process.execPath, ['--input-type=module', '--eval', script]);
  await framer.printed(/^frames are drawn$/m);
  return framer;
}

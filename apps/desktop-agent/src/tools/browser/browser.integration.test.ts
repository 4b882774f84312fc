import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { startChromium, type TestChromium } from '../../../../../test/support/chromium.js';
import { hasProgram } from '../../../../../test/support/programs.js';
import { removeScratch, scratchFolder } from '../../../../../test/support/scratch.js';
import { type Site, startSite } from '../../../../../test/support/site.js';
import { DevTools } from '../../browser/devtools.js';
import type { Machine } from '../../machine.js';
import type { ToolGroup } from '../tool.js';
import { createBrowserTools } from './index.js';

const FORM = `<title>Form</title><form action="/sent"><input aria-label="Name" name="name">
<input aria-label="Password" type="password" value='hunter2 "x"'>
<select aria-label="Size" name="size"><option>S<option>L</select><button>Send</button></form>
<button onclick="document.title = confirm('Sure?')">Ask</button><a href="/popup" target="_blank">Pop</a>
<a href="/download">Get</a><a href="/bank">Money</a><iframe src="/frame"></iframe>`;

let site: Site;
beforeAll(async () => {
  site = await startSite({
    '/form': FORM,
    '/frame':
      '<input aria-label="PIN" type="password" value="73"><button onclick="top.document.title=`in`">Inner</button>',
    '/long': `<body onscroll="document.title='scrolled'">${'<p>Some words to fill a line'.repeat(700)}<p>The end`,
    '/remember': '<script>document.title = localStorage.seen ?? "new"; localStorage.seen = "known"</script>',
    '/embeds': '<iframe src="/bank"></iframe>',
    '/spin': '<script>onload = () => setTimeout(() => { navigator.sendBeacon("/spinning"); for (;;); }, 100)</script>',
    '/never': () => undefined,
    '/broken': (response) => response.destroy(),
    '/moved': (response) => response.writeHead(302, { location: '/bank' }).end(),
    '/sign-in': (response) => response.writeHead(302, { location: '/back?code=hush#top' }).end(),
    '/back': '<script>document.title = location.search.slice(-4) + location.hash</script>',
    '/download': (response) => response.writeHead(200, { 'content-disposition': 'attachment' }).end('x'),
  });
});
afterAll(() => site.stop());

function runOf(group: ToolGroup, runId: string, devToolsUrl?: string) {
  const denies: Machine['denies'] = ({ url }) => url?.includes('/bank') ?? false;
  const machine = { browser: { headless: true, devToolsUrl }, denies } as Machine;
  const call = (name: string, input: object = {}, signal = new AbortController().signal) =>
    group.tools.find((tool) => tool.name === `browser_${name}`)!.run(input, { machine, runId, signal });
  const output = async (name: string, input?: object) => (await call(name, input)).output;
  const read = async (input?: object) => (await output('read', input)) as string;
  async function ref(name: string) {
    const pattern = new RegExp(`"${name}" \\[ref=(\\w+)`);
    await expect.poll(read).toMatch(pattern);
    return pattern.exec(await read())![1];
  }
  return {
    call,
    output,
    read,
    ref,
    go: (path: string, more?: object) => output('navigate', { url: site.url + path, ...more }),
    click: async (name: string, more?: object) => output('click', { ref: await ref(name), ...more }),
    tabs: async () => ((await output('tabs')) as { tabs: { id: string; title: string }[] }).tabs,
  };
}

const failure = (kind: string, words = '') => ({ kind, message: expect.stringContaining(words) as string });

describe.skipIf(!hasProgram('chromium'))("in a run's own browser", () => {
  const group = createBrowserTools({ browsers: 1 });
  const run = runOf(group, 'run_a');
  afterAll(() => group.release!());

  test('a form is read without its passwords, filled in and sent', async () => {
    await expect(run.read()).rejects.toMatchObject(failure('not_found', 'browser_navigate'));
    expect(await run.go('/form')).toMatchObject({ title: 'Form', status: 200 });
    expect(await run.click('Inner')).toMatchObject({ title: 'in' });
    const page = await run.read();
    expect(page).not.toContain('hunter2');
    expect(page).toMatch(/"Password" \S+: \(hidden\)[^]*"PIN" \S+: \(hidden\)/);
    await run.call('type', { ref: await run.ref('Size'), text: 'L' });
    await expect(run.call('type', { ref: await run.ref('Pop'), text: 'x' })).rejects.toMatchObject(
      failure('invalid_input'),
    );
    const ref = await run.ref('Name');
    expect(await run.output('type', { ref, text: '张 a', submit: true })).toMatchObject({
      url: `${site.url}/sent?name=%E5%BC%A0+a&size=L`,
    });
    await expect(run.call('click', { ref })).rejects.toMatchObject(failure('not_found', 'read it again'));
    await expect(run.call('click', { ref: 'e1 >> a' })).rejects.toMatchObject(failure('invalid_input'));
  });

  test('dialogs and pop-ups are told of, and downloads refused', async () => {
    await run.go('/form');
    expect(await run.click('Ask')).toMatchObject({
      title: 'false',
      notes: ['A dialog (confirm) was dismissed: "Sure?"'],
    });
    expect(await run.click('Ask', { acceptDialog: true })).toMatchObject({ title: 'true' });
    await run.click('Pop');
    await expect.poll(run.tabs).toMatchObject([{ current: true }, { title: 'popup' }]);
    const { id } = (await run.tabs())[1]!;
    await run.call('tabs', { action: 'select', id });
    expect(await run.read()).toContain('This is popup');
    expect(await run.output('tabs', { action: 'close', id })).toMatchObject({ total: 1 });
    await expect(run.go('/download')).rejects.toMatchObject(failure('refused', 'downloads are off'));
  });

  test('a long page comes in parts, scrolls and is shot', async () => {
    await run.go('/long');
    const first = await run.read();
    expect(first.length).toBeLessThan(20_500);
    expect(await run.read({ offset: Number(/offset (\d+)/.exec(first)![1]) })).toContain('The end');
    await run.call('scroll', { direction: 'down' });
    await expect.poll(run.tabs).toMatchObject([{ title: 'scrolled' }]);
    expect((await run.call('screenshot')).image?.data).toMatch(/^\/9j\//);
  });

  test('a denied page is out of reach, however the run got there', async () => {
    const denied = failure('refused', 'deny list');
    await expect(run.go('/bank')).rejects.toMatchObject(denied);
    expect(site.visits).not.toContain('/bank');
    await expect(run.go('/moved')).rejects.toMatchObject(denied);
    expect(site.visits).not.toContain('/bank');
    await run.go('/form');
    await expect(run.click('Money')).rejects.toMatchObject(denied);
    for (const tool of ['read', 'screenshot', 'click']) {
      await expect(run.call(tool, { ref: 'e1' })).rejects.toMatchObject(denied);
    }
    expect(await run.tabs()).toEqual([]);
    await expect
      .poll(() =>
        run
          .go('/embeds')
          .then(() => run.read())
          .catch((error: unknown) => error),
      )
      .toMatchObject(denied);
  });

  test('a redirect is told of without its credentials, and is loaded whole only when asked for', async () => {
    const redirect = `${site.url}/back?code=hidden#top`;
    expect(await run.go('/sign-in')).toEqual({ redirect });
    expect(site.visits).not.toContain('/back');
    expect(await run.output('navigate', { url: redirect })).toMatchObject({ title: 'hush#top', status: 200 });
  });

  test('after a failed load and a cancelled one, the run goes on', async () => {
    await expect(run.go('/broken')).rejects.toMatchObject(failure('other', 'the page did not load: net::'));
    const cancel = new AbortController();
    const loading = run.call('navigate', { url: `${site.url}/never` }, cancel.signal);
    await expect.poll(() => site.visits).toContain('/never');
    cancel.abort();
    await expect(loading).rejects.toMatchObject(failure('other', 'cancelled'));
    expect(await run.go('/after')).toMatchObject({ title: 'after' });
  });

  test('a page that hangs times out, and the run can leave it', async () => {
    await run.go('/spin');
    await expect.poll(() => site.visits).toContain('/spinning');
    await expect(run.call('read', {}, AbortSignal.timeout(300))).rejects.toMatchObject(failure('timeout'));
    expect(await run.go('/after')).toMatchObject({ title: 'after' });
  });

  test('another run waits for a free browser, which remembers nothing', async () => {
    const other = runOf(group, 'run_b');
    await run.go('/remember');
    expect(await run.go('/remember')).toMatchObject({ title: 'known' });
    await expect(other.go('/remember')).rejects.toMatchObject(failure('busy'));
    await group.release!('run_a');
    expect(await other.go('/remember')).toMatchObject({ title: 'new' });
  });
});

describe.skipIf(!hasProgram('chromium'))("in the user's browser", () => {
  const group = createBrowserTools();
  let chromium: TestChromium;
  const newRun = (tools = group) => {
    onTestFinished(() => tools.release!());
    return runOf(tools, 'run_a', chromium.devToolsUrl);
  };
  const titles = async () => (await chromium.tabs()).map(({ title }) => title).toSorted();
  beforeAll(async () => {
    chromium = await startChromium({ url: `${site.url}/first` });
  });
  afterAll(() => chromium.stop());

  test("a run reads the tab in front, and leaves the user's tabs as they are", async () => {
    await expect.poll(titles).toEqual(['first']);
    const [first] = await chromium.tabs();
    await chromium.open(`${site.url}/second`);
    await expect.poll(titles).toEqual(['first', 'second']);
    await chromium.activate(first!);
    const run = newRun();
    expect(await run.read()).toContain('This is first');
    await expect(run.call('tabs', { action: 'close', id: first!.id })).rejects.toMatchObject(failure('refused'));
    await expect(run.call('navigate', { url: chromium.devToolsUrl })).rejects.toMatchObject(
      failure('refused', 'DevTools'),
    );
    await run.go('/third');
    await expect(run.go('/download')).rejects.toMatchObject(failure('refused', 'downloads are off'));
    await group.release!('run_a');
    expect(await titles()).toEqual(['first', 'second', 'third']);
  });

  test('a file that the user has open cannot be read', async () => {
    const folder = scratchFolder('page');
    onTestFinished(() => removeScratch(folder));
    writeFileSync(join(folder, 'a.html'), '<title>local</title>');
    const tab = await chromium.open(pathToFileURL(join(folder, 'a.html')).href);
    await expect.poll(titles).toContain('local');
    const run = newRun();
    await expect(run.read()).rejects.toMatchObject(failure('refused', 'not file:'));
    await expect(run.call('screenshot')).rejects.toMatchObject(failure('refused', 'not file:'));
    await chromium.close(tab);
  });

  test("the user's own dialog is left to the user, during a run and after it", async () => {
    const { id } = await chromium.open(`${site.url}/asks`);
    const run = newRun();
    await expect.poll(() => run.read().catch(() => '')).toContain('This is asks');
    const user = await DevTools.open(chromium.devToolsUrl);
    onTestFinished(() => user.close());
    const { sessionId } = await user.send<{ sessionId: string }>('Target.attachToTarget', {
      targetId: id,
      flatten: true,
    });
    await user.send('Page.enable', {}, sessionId);
    const opened = new Promise((resolve) => user.once('Page.javascriptDialogOpening', resolve));
    const answer = user.send('Runtime.evaluate', { expression: 'confirm("Mine?")' }, sessionId);
    await opened;
    await expect(run.read()).rejects.toMatchObject(failure('busy', 'dialog'));
    await group.release!();
    await user.send('Page.handleJavaScriptDialog', { accept: true }, sessionId);
    expect(await answer).toMatchObject({ result: { value: true } });
  });

  test('an idle run gives its place up', async () => {
    const tools = createBrowserTools({ browsers: 1, idleMs: 50 });
    await newRun(tools).tabs();
    await expect.poll(runOf(tools, 'run_b', chromium.devToolsUrl).tabs).not.toEqual([]);
  });

  test('a browser that goes midway ends the call, saying so', async () => {
    const run = newRun();
    site.visits.length = 0;
    const loading = run.go('/never').catch((error: unknown) => error);
    await expect.poll(() => site.visits).toContain('/never');
    await chromium.stop();
    expect(await loading).toMatchObject(failure('other'));
    await expect.poll(() => run.read().catch((error: unknown) => error)).toMatchObject(failure('other', 'is not open'));
  });
});

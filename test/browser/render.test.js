import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { Server } from 'node:http';
import { setImmediate } from 'node:timers/promises';
import { buildSync } from 'esbuild';
import { createReader } from 'pagewell';
import { afterAll, afterEach, beforeAll, describe, expect, it, vi } from 'vitest';
import { settle } from '../../src/browser/settle.js';
import { spawnPagewell } from '../support/command.js';
import { respond, startOrigin } from '../support/origin.js';
import { describeWith } from '../support/programs.js';
import { failureOf, openReader, redirectTo } from '../support/reading.js';
import { lightestOf } from './support.js';

const FILLER = 'The scheduler gives each queue a fair share of the workers, whatever its backlog. '.repeat(4);
const shell = (script, head = '') =>
  `<!doctype html><title>App</title>${head}<div id="root"></div><script>${script}</script>`;
const showing = (html, head) => shell(`root.innerHTML = ${JSON.stringify(html)}`, head);
/** No other timer is this long, so a test can find it and fire it. */
const TIME_LIMIT_MS = 44_444;
const IDLE_MS = 30_000;

const REACT_APP = `
  import { useEffect, useState } from 'react';
  import { createRoot } from 'react-dom/client';
  function App() {
    const [options, setOptions] = useState();
    useEffect(() => void fetch('/api', { method: 'POST', body: 'retries' }).then((r) => r.json()).then(setOptions), []);
    if (!options) return <p>Loading…</p>;
    return <main><h1>Options</h1><p>${FILLER}<a href="guide">Guide</a></p><pre>{'\\nrun <job>'}</pre>
      <ul>{options.map((name) => <li key={name}>{name}</li>)}</ul></main>;
  }
  createRoot(document.getElementById('root')).render(<App />);`;

function processes() {
  const rows = execFileSync('ps', ['-A', '-ww', '-o', 'pid=,ppid=,pgid=,stat=,args='], { encoding: 'utf8' })
    .trim()
    .split('\n');
  return rows
    .map((row) => row.trim().split(/\s+/))
    .map(([pid, parent, group, state, ...args]) => ({
      pid: +pid,
      parent: +parent,
      group: +group,
      state,
      args: args.join(' '),
    }))
    .filter(({ state }) => !state.startsWith('Z'));
}
const browsersOf = (pid) => processes().filter(({ parent, args }) => parent === pid && args.includes('--headless'));
const groupOf = (browser) => processes().filter(({ group }) => group === browser.pid);

afterEach(() => vi.restoreAllMocks());

it('takes a page whose text keeps growing as unsettled, when its time is up', async () => {
  let now = 0;
  vi.spyOn(performance, 'now').mockImplementation(() => now);
  async function measure() {
    now += 5000;
    return { chars: now, shortLines: [] };
  }
  expect([await settle(measure, { pending: 0, lastEndedAt: 0 }, 20_000), now]).toEqual([false, 20_000]);
});

describeWith('Chromium', 'rendering', (chromium) => {
  const browserPath = lightestOf(chromium);
  const limits = { fetchTimeoutMs: TIME_LIMIT_MS, maxHtmlBytes: 100_000 };
  const settings = { env: {}, allowLocalFetch: true, render: 'auto', browserPath, ...limits };
  let origin;
  let reader;
  let pages = 0;

  function publish(html) {
    origin.routes[`/${++pages}`] = html;
    return origin.url(`/${pages}`);
  }
  const requested = (path) =>
    new Promise((resolve) => Object.assign(origin.routes, { [path]: (_request, response) => resolve(response) }));
  const read = (html, options) => reader.read(publish(html), options);

  beforeAll(async () => {
    origin = await startOrigin();
    reader = createReader(settings);
  });
  afterAll(() => Promise.all([reader.close(), origin.close()]));

  it('starts no browser for an ordinary page', async () => {
    expect((await read(`<p>${FILLER}</p><script>document.write('Scripted')</script>`)).source).toBe('html');
    expect(browsersOf(process.pid)).toEqual([]);
  });

  it('keeps the routes of one app apart, each in a fresh context, and lets a selector wait for the page', async () => {
    const url = publish(
      shell(`const seen = localStorage.seen || document.cookie || 'nothing';
        root.innerHTML = '<p class="page">Route ' + location.hash + ' saw ' + seen + '. ${FILLER}</p>';
        localStorage.seen = document.cookie = 'a=1';`),
    );
    for (const route of ['#/one', '#/two']) {
      const { markdown } = await reader.read(url + route, { selector: '.page' });
      expect(markdown).toContain(`Route ${route} saw nothing.`);
    }
  });

  it.concurrent('reads a client-rendered React app whose data comes late', async () => {
    const stdin = { contents: REACT_APP, loader: 'jsx', resolveDir: process.cwd() };
    const [bundle] = buildSync({ stdin, bundle: true, minify: true, jsx: 'automatic', write: false }).outputFiles;
    origin.routes['/app.js'] = respond('text/javascript; charset=utf-8', bundle.text);
    origin.routes['/api'] = (request, response) =>
      request.once('data', (body) =>
        setTimeout(respond('application/json', `["${body}", "délai"]`), 1500, request, response),
      );
    const result = await read('<!doctype html><title>App</title><div id="root"></div><script src="/app.js"></script>');
    expect(result).toMatchObject({ source: 'rendered', warnings: [] });
    for (const part of ['# Options', `[Guide](${origin.url('/guide')})`, 'run <job>\n```', '- retries\n- délai']) {
      expect(result.markdown).toContain(part);
    }
  });

  it.concurrent('waits for a timer, but not for a clock, a polling loop or an event stream', async () => {
    origin.routes['/events'] = (_request, response) =>
      response.writeHead(200, { 'content-type': 'text/event-stream' }).write(':\n\n');
    const result = await read(
      shell(`root.innerHTML = '<p>${FILLER}</p><p id="clock"></p>';
        setTimeout(() => root.insertAdjacentHTML('afterbegin', '<p>This paragraph came late.</p>'), 1500);
        (function tick() { clock.textContent = Date.now(); setTimeout(tick, 200); })();
        new EventSource('/events');`),
    );
    expect(result).toMatchObject({ markdown: expect.stringContaining('came late'), warnings: [] });
  });

  it('renders a static page on request, with a warning if it never settles', async () => {
    const feed = `<p>${FILLER}</p><p>Loading…</p><script>document.body.append('One more entry.'); fetch('/more')</script>`;
    const waiting = requested('/more');
    const reading = read(feed, { render: 'always', mode: 'full' });
    await waiting;
    // From here on, a second passes whenever the clock is read.
    let now = performance.now();
    vi.spyOn(performance, 'now').mockImplementation(() => (now += 1000));
    const result = await reading;
    expect(result.markdown).toContain('One more entry');
    expect(result.warnings.join()).toContain('still loading or changing');
  });

  describe('what a page shows', () => {
    const style = `<style>.a, .tab-pane { display: none } .b { visibility: hidden } .c { font-size: 0 } .d { visibility: visible }
      @font-face { font-family: f; src: url(/skip.woff2) } p { font-family: f; background: url(/skip.jpg) }</style>`;
    const body = `<x-card><b slot="name">slotted</b></x-card>
      <p>${FILLER}<img src="/skip.png" alt="Chart"></p><video autoplay muted src="/skip.mp4"></video>
      <p class="a">Secret</p><p class="b">Secret <span class="d">Kept 1</span></p><p class="c">Secret</p>
      <div role="tablist"><button role="tab">npm</button><button role="tab">yarn</button></div>
      <div role="tabpanel">Kept 2</div><div role="tabpanel" class="a">Kept 3 <span class="a">Secret</span></div>
      <div class="tab-pane">Kept 4</div><details><summary>More</summary>Kept 5</details>
      <h3><button aria-expanded="false">Question</button></h3><div class="b"><p>Kept 6</p></div>
      <button aria-expanded="false">Account</button><div role="menu" class="a">Secret</div>`;
    const script = `root.innerHTML = ${JSON.stringify(body)};
      const outer = root.firstChild.attachShadow({ mode: 'open' });
      outer.innerHTML = '<style>i { display: none }</style><p>Before <slot name="name"></slot> after.<i>Secret</i></p><div></div>';
      outer.lastChild.attachShadow({ mode: 'open' }).innerHTML = '<p>Nested.</p>';`;
    let markdown;
    beforeAll(async () => {
      ({ markdown } = await read(shell(script, style), { mode: 'full' }));
    });

    it('includes open shadow roots, nested and with slots', () => {
      expect(markdown).toContain('Before **slotted** after.\n\nNested.');
    });

    it('lacks what styles hide, except tabs and collapsed sections', () => {
      expect(markdown.match(/Kept \d|Secret/g)).toEqual([1, 2, 3, 4, 5, 6].map((number) => `Kept ${number}`));
    });

    it('needs no images, media or fonts', () => {
      expect(markdown).toContain('![Chart]');
      expect(origin.requests.filter(({ path }) => /skip|favicon/.test(path))).toEqual([]);
    });
  });

  it("follows a script's navigation, and reports where it ends", async () => {
    const target = publish(`<p>${FILLER}</p>`);
    origin.routes['/login'] = '<label>Password <input type="password"></label>';
    const [moved, missing, walled] = await Promise.all([
      read(shell(`alert(1); location = '${publish(redirectTo(target))}'`)),
      failureOf(read(shell(`location = '/missing'`))),
      failureOf(read(shell(`location = '/login'`))),
    ]);
    expect([moved.finalUrl, missing.status, walled.code]).toEqual([target, 404, 'LOGIN_REQUIRED']);
  });

  it('runs two renders at most, and fails only the one whose script never ends, or whose page crashes', async () => {
    const timers = vi.spyOn(globalThis, 'setTimeout');
    const guards = vi.spyOn(Server.prototype, 'listen');
    const [looping, held] = [requested('/looping'), requested('/held')];
    const endless = failureOf(read(shell(`fetch('/looping').then(() => { for (;;); })`)));
    const loop = await looping;
    const [whenTimeIsUp] = timers.mock.calls.findLast(([, delay]) => delay === TIME_LIMIT_MS);
    const greedy = failureOf(
      read(shell(`fetch('/held').then(() => { for (const kept = []; ; ) kept.push(new Array(4e6).fill(0.5)); })`)),
    );
    const hold = await held;

    // A render sets its time limit as it joins the queue, and starts its guard as soon as it has a place.
    const limitsSet = () => timers.mock.calls.filter(([, delay]) => delay === TIME_LIMIT_MS).length;
    const perRead = limitsSet() / 2;
    const good = read(showing(FILLER));
    await vi.waitFor(() => expect(limitsSet()).toBe(perRead * 3), 40_000);
    await setImmediate();
    expect(guards).toHaveBeenCalledTimes(2);

    hold.end();
    expect((await greedy).code).toBe('RENDER_FAILED');
    loop.end();
    expect((await good).source).toBe('rendered');
    whenTimeIsUp();
    expect((await endless).code).toBe('TIMEOUT');
  });

  it('refuses a rendered page that is too large, and closes the browser when it is idle', async () => {
    const timers = vi.spyOn(globalThis, 'setTimeout');
    expect((await failureOf(read(shell(`root.textContent = 'word '.repeat(30000)`)))).code).toBe('TOO_LARGE');
    const idleTimer = () => timers.mock.calls.findLast(([, delay]) => delay === IDLE_MS);
    const [whenIdle] = await vi.waitUntil(idleTimer, 20_000);
    expect(browsersOf(process.pid)).toHaveLength(1);
    await whenIdle();
    expect(browsersOf(process.pid)).toEqual([]);
  });

  it('starts a new browser after the old one is killed, and leaves no process when closed', async () => {
    // The whole group, since the program may be a script that starts the browser.
    origin.routes['/never'] = () => process.kill(-browsersOf(process.pid)[0].pid, 'SIGKILL');
    expect((await failureOf(read(shell(`fetch('/never')`)))).code).toBe('RENDER_FAILED');
    await read(showing(FILLER));
    const [browser] = browsersOf(process.pid);
    expect(groupOf(browser).length).toBeGreaterThan(1);
    expect(browser.args.includes('--no-sandbox')).toBe(process.getuid() === 0);
    await reader.close();
    await vi.waitFor(() => expect([...groupOf(browser), ...browsersOf(process.pid)]).toEqual([]), 10_000);
  });

  // After SIGKILL it is up to the browser to exit, so that takes the one that users have.
  it.concurrent.each([
    ['SIGTERM', browserPath],
    ['SIGKILL', chromium],
  ])('leaves no browser when the command gets %s', async (signal, path) => {
    const reached = requested(`/${signal}`);
    const env = { PAGEWELL_RENDER: 'auto', PAGEWELL_BROWSER_PATH: path };
    const command = spawnPagewell([publish(shell(`fetch('/${signal}')`))], { env });
    await reached;
    const [browser] = browsersOf(command.pid);
    command.kill(signal);
    await once(command, 'exit');
    await vi.waitFor(() => expect(groupOf(browser)).toEqual([]), 20_000);
  });

  it('names a program that is not a browser', async () => {
    const error = await failureOf(
      openReader({ ...settings, browserPath: process.execPath }).read(publish(showing(FILLER))),
    );
    expect(error).toMatchObject({ code: 'RENDER_FAILED', message: expect.stringContaining('PAGEWELL_BROWSER_PATH') });
  });
});

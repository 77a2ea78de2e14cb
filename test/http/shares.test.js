import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { startHttp } from '../support/http.js';
import { startOrigin } from '../support/origin.js';
import { page, paragraphs } from '../support/pages.js';
import { closedAfterTest, openReader } from '../support/reading.js';
import { eventually, holdPage } from './support.js';

let server;
beforeAll(async () => {
  server = await startHttp({ env: { ACCESS_TOKENS: 'greedy,modest', PAGEWELL_MAX_CONCURRENT_CALLS: '12' } });
});
afterAll(() => server.close());

const numbered = (count, url) => Array.from({ length: count }, (_, index) => `${url}?${index}`);

/** Two servers that differ only in their port. */
async function startSites() {
  const fast = closedAfterTest(await startOrigin({ '/': page('Fast', paragraphs(2)) }));
  const hung = holdPage(closedAfterTest(await startOrigin()), '/');
  return { fast, hung };
}

describe('a host that hangs', () => {
  it("does not hold up a batch's other hosts", async () => {
    const { fast, hung } = await startSites();
    const { call } = await server.connect('2025', { token: 'modest' });
    const batch = call('fetch-batch', { urls: [...numbered(8, hung.url), ...numbered(12, fast.url())] });
    await eventually(() => expect(fast.requests).toHaveLength(12));
    const releasing = setInterval(hung.release, 20);
    const { fields } = await batch.finally(() => clearInterval(releasing));
    expect(fields).toMatchObject({ succeeded: 20, failed: 0 });
  });

  it('does not hold up another port', async () => {
    const { fast, hung } = await startSites();
    const reader = openReader();
    const ended = [];
    for (const url of numbered(20, hung.url)) reader.read(url).catch((error) => ended.push(error));
    await eventually(() => expect(hung.waiting.size).toBeGreaterThan(0));
    expect((await reader.read(fast.url())).title).toBe('Fast');
    expect(ended).toEqual([]);
  });

  it.each([
    ['one host', 1, 64],
    ['many hosts', 8, 64],
  ])("leaves places for another caller, when one caller's calls wait on %s", async (_name, hostCount, calls) => {
    const { fast } = await startSites();
    const hosts = await Promise.all(Array.from({ length: hostCount }, async () => (await startSites()).hung));
    const leaving = new AbortController();
    for (let call = 0; call < calls; call++) {
      const url = `${hosts[call % hostCount].url}?${call}`;
      server.read({ url }, { token: 'greedy', signal: leaving.signal }).catch(() => {});
    }
    await eventually(() => expect(hosts[0].waiting.size).toBeGreaterThan(0));
    for (const cached of [false, true]) {
      expect((await server.read({ url: fast.url() }, { token: 'modest' })).fields).toMatchObject({ cached });
    }
    leaving.abort();
  });
});

it('converts a small page before large ones that came first', async () => {
  const large = page('Large', '<p>a <b>b</b> <i>c</i></p>'.repeat(100_000));
  const origin = closedAfterTest(await startOrigin({ '/large': large, '/small': page('Small', paragraphs(2)) }));
  const { read } = await server.connect('2025', { token: 'modest' });
  const leaving = new AbortController();
  let [queued, done] = [0, 0];
  const options = { signal: leaving.signal, onprogress: ({ message }) => message === 'Converting' && queued++ };
  const reads = numbered(10, origin.url('/large')).map((url) => read({ url }, options).then(() => done++));
  await eventually(() => expect(queued).toBe(10));
  expect((await read({ url: origin.url('/small') })).fields.title).toBe('Small');
  // In one queue with four workers, seven would have ended before it began.
  expect(done).toBeLessThan(7);
  leaving.abort();
  await Promise.allSettled(reads);
});

import { execFile } from 'node:child_process';
import { once } from 'node:events';
import { promisify } from 'node:util';
import { afterEach, describe, expect, it, vi } from 'vitest';
import { BIN } from '../support/command.js';
import { respond, startOrigin } from '../support/origin.js';
import { answerWith, closedAfterTest, failureOf, openReader, pageSaying } from '../support/reading.js';
import { stubResolver } from '../support/resolver.js';

const GOOD = respond('text/html', pageSaying('Recovered.'));
const NOW = { 'retry-after': '0' };
afterEach(() => vi.restoreAllMocks());

/** An origin that gives these answers in turn, then the last for ever, and notes when it was asked. */
async function serveInTurn(...answers) {
  const times = [];
  const route = (request, response) => answers[Math.min(times.push(Date.now()), answers.length) - 1](request, response);
  return { ...closedAfterTest(await startOrigin({ '/': route })), times };
}

describe('retries', () => {
  it.each([
    ...[429, 502, 503, 504].map((status) => [status, answerWith(status, NOW)]),
    ['a reset', ({ socket }) => socket.resetAndDestroy()],
    ['a closed socket', ({ socket }) => socket.end()],
  ])('recovers from %s', async (_fault, route) => {
    const origin = await serveInTurn(route, GOOD);
    expect((await openReader().read(origin.url())).markdown).toContain('Recovered.');
  });

  it.each(['EAI_AGAIN', 'ETIMEDOUT'])(
    'recovers from %s, but asks once for a name that does not exist',
    async (code) => {
      const answers = [code, ['127.0.0.1']];
      const lookups = stubResolver({ 'site.test': () => answers.shift() });
      const [origin, reader] = [await serveInTurn(GOOD), openReader()];
      await reader.read(`http://site.test:${origin.port}/`);
      await failureOf(reader.read('http://missing.test/'));
      expect(lookups).toEqual(['site.test', 'site.test', 'missing.test']);
    },
  );

  it('backs off twice, and reports the last failure', async () => {
    const origin = await serveInTurn(answerWith(503), answerWith(502), answerWith(504), GOOD);
    expect(await failureOf(openReader().read(origin.url()))).toMatchObject({ code: 'HTTP_STATUS', status: 504 });
    const [first, second, third] = origin.times;
    expect(second - first).toBeGreaterThan(350);
    expect(third - second).toBeGreaterThan(700);
  });

  it('waits as long as Retry-After says, in seconds or until a date', async () => {
    let date;
    const untilDate = (request, response) => {
      date = new Date(Date.now() + 3000).toUTCString();
      answerWith(503, { 'retry-after': date })(request, response);
    };
    const origin = await serveInTurn(answerWith(429, { 'retry-after': '1' }), untilDate, GOOD);
    await openReader().read(origin.url());
    expect(origin.times[1] - origin.times[0]).toBeGreaterThan(950);
    expect(origin.times[2]).toBeGreaterThan(Date.parse(date) - 50);
  });

  it.each([
    ['11', '11 seconds'],
    ['120', '2 minutes'],
    ['3600', '1 hour'],
    ['259200', '3 days'],
  ])('fails at once when told to wait %s s', async (seconds, words) => {
    const origin = await serveInTurn(answerWith(429, { 'retry-after': seconds }), GOOD);
    expect((await failureOf(openReader().read(origin.url()))).message).toContain(`wait ${words} `);
  });

  it.each([400, 403, 408, 501])('does not retry %i', async (status) => {
    const origin = await serveInTurn(answerWith(status, NOW), GOOD);
    expect(await failureOf(openReader().read(origin.url()))).toMatchObject({ code: 'HTTP_STATUS', status });
  });

  it.each([404, 500])('does not retry %i, beyond asking for HTML', async (status) => {
    const origin = await serveInTurn(answerWith(status, NOW), answerWith(status, NOW), GOOD);
    expect(await failureOf(openReader().read(origin.url()))).toMatchObject({ code: 'HTTP_STATUS', status });
  });

  it('reports the status, not a timeout, when the wait would pass the deadline', async () => {
    const origin = await serveInTurn(answerWith(503, { 'retry-after': '9' }), GOOD);
    expect((await failureOf(openReader({ fetchTimeoutMs: 8000 }).read(origin.url()))).status).toBe(503);
  });

  it.each(['destroy', 'resetAndDestroy'])('follows many hops on a site that gives no notice of %s()', async (close) => {
    const hop = ({ socket }) =>
      socket.write(`HTTP/1.1 302 Found\r\nLocation: /?${origin.times.length}\r\nContent-Length: 0\r\n\r\n`, () =>
        socket[close](),
      );
    const origin = await serveInTurn(hop, hop, hop, hop, GOOD);
    // In a process of its own, so that the connection closes while it is being used again.
    const options = { env: { ALLOW_LOCAL_FETCH: 'true' }, timeout: 20_000, killSignal: 'SIGKILL' };
    const { stdout } = await promisify(execFile)(process.execPath, [BIN, origin.url()], options);
    expect(stdout).toContain('Recovered.');
  });

  it('stops waiting when cancelled', async () => {
    const origin = await serveInTurn(answerWith(503, { 'retry-after': '9' }), GOOD);
    const controller = new AbortController();
    const failure = failureOf(openReader().read(origin.url(), { signal: controller.signal }));
    await once(origin.server, 'request');
    setTimeout(() => controller.abort(), 200);
    expect((await failure).code).toBe('CANCELLED');
    expect(origin.hits('/')).toBe(1);
  });
});

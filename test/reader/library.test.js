import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { respond, startOrigin } from '../support/origin.js';
import { page, paragraphs } from '../support/pages.js';
import { openReader } from '../support/reading.js';

let origin;
beforeAll(async () => {
  origin = await startOrigin({
    '/small': page('Small', paragraphs(3)),
    '/medium': page('Medium', paragraphs(3000)),
    '/log': respond('text/plain', 'One line of a long log\n'.repeat(200_000)),
  });
});
afterAll(() => origin.close());

/** Runs a script that has `read(path, options)`, and never closes its reader. */
function runScript(code) {
  const script = `import { createReader } from 'pagewell';
    const reader = createReader({ env: {}, allowLocalFetch: true });
    const read = (path, options) => reader.read('${origin.url('')}' + path, options);
    ${code}`;
  return promisify(execFile)(process.execPath, ['--expose-gc', '--input-type=module', '--eval', script]);
}

describe('a script that uses the library', () => {
  it('waits for its reads, and ends without close()', async () => {
    const { stdout } = await runScript(`read('/small').then(() => read('/medium')).then((r) => console.log(r.title))`);
    expect(stdout).toBe('Medium\n');
  });

  it('pays for the parts that it keeps, and not for a document with each', async () => {
    const { stdout } = await runScript(`const parts = [];
      for (let n = 0; n < 40; n++) parts.push(await read('/log', { startIndex: n * 1000, maxChars: 1000 }));
      gc();
      console.log(process.memoryUsage().heapUsed / parts[0].totalChars, parts.length)`);
    const documentsInMemory = Number.parseFloat(stdout);
    expect(documentsInMemory).toBeLessThan(15);
  });

  it('shares one signal among many reads without a warning', async () => {
    const output = await runScript(`const { signal } = new AbortController();
      await Promise.all(Array.from({ length: 15 }, () => read('/small', { signal })))`);
    expect(output).toEqual({ stdout: '', stderr: '' });
  });

  it('is told when its signal is not one', async () => {
    await expect(openReader().read(origin.url('/small'), { signal: new AbortController() })).rejects.toMatchObject({
      code: 'INVALID_ARGUMENT',
    });
  });

  it('stops a long query by closing', async () => {
    const reader = openReader();
    await reader.read(origin.url('/log'), { maxChars: 100 });
    const query = reader.read(origin.url('/log'), { query: 'line' });
    await Promise.all([expect(query).rejects.toMatchObject({ code: 'CANCELLED' }), reader.close()]);
  });
});

import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { expect, onTestFinished } from 'vitest';
import { makePdf } from '../pdf/make-pdf.js';
import { createClient, toolCalls } from '../support/mcp.js';
import { respond, startOrigin } from '../support/origin.js';

const SENTENCE = 'The tide comes in twice a day, and the harbour office records its height.';

/** Between them, these pages need every package that is loaded only on demand. */
export const startSite = async () =>
  startOrigin({
    '/page': `<title>Tides</title><main><p>${SENTENCE}</p><math><mfrac><mi>h</mi><mn>2</mn></mfrac></math></main>`,
    '/moved': (_request, response) => response.writeHead(302, { location: '/page', 'set-cookie': 'seen=1' }).end(),
    '/notes.md': respond('text/markdown', `# Notes\n\n${SENTENCE}\n`),
    '/tides.pdf': respond('application/pdf', await makePdf([(pen) => pen.lines([SENTENCE, SENTENCE], 72, 200)])),
    '/scripted': `<p id="depth"></p><script>depth.textContent = '${SENTENCE} It is ' + 6 * 7 + ' fathoms.'</script>`,
  });

export async function connectTo({ command, args, env }) {
  const client = createClient('2025');
  onTestFinished(() => client.close());
  await client.connect(new StdioClientTransport({ command, args, env: { LOG_LEVEL: 'warn', ...env } }));
  const { tools } = await client.listTools();
  return { toolNames: tools.map(({ name }) => name), ...toolCalls('2025', client) };
}

export async function expectEveryFormat({ read }, site) {
  expect((await read({ url: site.url('/moved'), selector: 'main' })).text).toContain('\\frac{h}{2}');
  for (const path of ['/page', '/notes.md', '/tides.pdf']) {
    expect((await read({ url: site.url(path) })).text, path).toContain(SENTENCE);
  }
}

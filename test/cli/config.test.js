import { execFileSync } from 'node:child_process';
import { cpSync, realpathSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { parse as parseToml } from 'smol-toml';
import { expect, onTestFinished, test } from 'vitest';
import { parse as parseYaml } from 'yaml';
import { CLIENTS } from '../../src/cli/config.ts';
import { pagewell, scratchFolder } from '../support/command.js';
import { createClient } from '../support/mcp.js';

const json = (key) => (text) => JSON.parse(text)[key].pagewell;

/** How each client finds a server's command in its file. */
const READERS = {
  'claude-code': json('mcpServers'),
  'claude-desktop': json('mcpServers'),
  vscode: json('servers'),
  'visual-studio': json('servers'),
  cursor: json('mcpServers'),
  windsurf: json('mcpServers'),
  codex: (text) => parseToml(text).mcp_servers.pagewell,
  gemini: json('mcpServers'),
  opencode(text) {
    const {
      command: [command, ...args],
      environment,
    } = json('mcp')(text);
    return { command, args, env: environment };
  },
  zed: json('context_servers'),
  goose(text) {
    const { cmd, args, envs } = parseYaml(text).extensions.pagewell;
    return { command: cmd, args, env: envs };
  },
  amp: json('amp.mcpServers'),
  generic: json('mcpServers'),
};

/** Starts a server as a desktop client does: from another folder, and without the shell's PATH. */
async function toolsOf({ command, args }) {
  const client = createClient('2025');
  onTestFinished(() => client.close());
  const env = { PATH: '' };
  await client.connect(new StdioClientTransport({ command, args, env, cwd: scratchFolder(), stderr: 'ignore' }));
  return (await client.listTools()).tools.map(({ name }) => name);
}

test("every client's configuration names its place, and starts the server", async () => {
  const printed = {};
  for (const [client, read] of Object.entries(READERS)) {
    const { stdout, stderr, code } = await pagewell(['config', client]);
    expect({ client, code, stderr }).toEqual({
      client,
      code: 0,
      stderr: expect.stringMatching(/^pagewell: Merge this into .+\n$/),
    });
    printed[client] = { ...read(stdout), place: stderr };
  }
  const { command, args } = printed.generic;
  for (const [client, launch] of Object.entries(printed)) {
    expect([client, launch.command, launch.args, launch.env]).toEqual([
      client,
      command,
      args,
      { PAGEWELL_LINKS: 'short' },
    ]);
  }
  expect(await toolsOf({ command, args })).toContain('fetch-url');

  // Codex must wait for the server, and need no approval.
  expect(printed.codex).toMatchObject({ required: true, tools: { 'fetch-batch': { approval_mode: 'approve' } } });
  expect(printed['claude-desktop'].place).toContain('Packages\\Claude_pzs8sxrjxfjjc\\LocalCache\\Roaming\\Claude');
});

test('the skill file names a command that runs, and its place', async () => {
  const { stdout, stderr } = await pagewell(['config', 'skill']);
  expect(stderr).toContain('skills/pagewell/SKILL.md');
  expect(parseYaml(stdout.split('---')[1])).toEqual({ name: 'pagewell', description: expect.any(String) });
  const [, command] = /^`(.*) URL --max-chars/m.exec(stdout);
  expect(String(execFileSync('sh', ['-c', `${command} --help`]))).toContain('--keywords');
});

test('every format keeps an awkward path intact', async () => {
  const launch = { command: 'C:\\Program Files\\nodejs\\node.exe', args: [`/a "b" 'c': #d\\n\t[é] 🌊\x7f/bin.js`] };
  for (const [name, { write }] of Object.entries(CLIENTS).filter(([name]) => name !== 'skill')) {
    const { command, args } = READERS[name](await write({ ...launch, env: { PAGEWELL_LINKS: 'short' } }));
    expect({ command, args }, name).toEqual(launch);
  }
});

test('it names the installation that it ran from, not the link to it', async () => {
  const folder = realpathSync(scratchFolder());
  const home = join(folder, `Zoë's "tools" #1`);
  cpSync('dist', join(home, 'dist'), { recursive: true });
  cpSync('package.json', join(home, 'package.json'));
  symlinkSync(realpathSync('node_modules'), join(home, 'node_modules'));
  symlinkSync(join(home, 'dist/bin.js'), join(folder, 'pagewell'));
  const options = { encoding: 'utf8', stdio: 'pipe' };
  const launch = READERS.codex(execFileSync(process.execPath, [join(folder, 'pagewell'), 'config', 'codex'], options));
  expect(launch.args).toEqual([join(home, 'dist/bin.js')]);
  expect(await toolsOf(launch)).toContain('fetch-url');
});

test.each([
  ['VS Code', '.vscode'],
  ['gemini-cli', '.gemini'],
  ['Claude_Desktop', 'claude_desktop_config'],
])('takes the name %s', async (name, place) => {
  expect((await pagewell(['config', name])).stderr).toContain(place);
});

test.each([[[]], [['claude']], [['constructor']]])('with %j it lists the clients', async (args) => {
  const { stdout, stderr, code } = await pagewell(['config', ...args]);
  expect({ stdout, code }).toEqual({ stdout: '', code: 2 });
  expect(stderr).toContain([...Object.keys(READERS), 'skill'].join(', '));
});

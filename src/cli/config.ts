import { fileURLToPath } from 'node:url';
import { quote } from '../text/quote.js';
import { print, printNote, toJson, usageError } from './terminal.js';

interface Launch {
  command: string;
  args: string[];
  env: Record<string, string>;
}

interface Client {
  title: string;
  /** Where the configuration belongs. */
  place: string;
  write(launch: Launch): string | Promise<string>;
}

const json =
  (key: string, before: object = {}) =>
  (launch: Launch) =>
    toJson({ [key]: { pagewell: { ...before, ...launch } } });

/** TOML's basic strings are JSON's, except that DEL must be escaped too. */
const tomlValue = (value: string | string[]) => JSON.stringify(value).replaceAll('\x7f', '\\u007f');

function codexToml({ command, args, env }: Launch): string {
  const settings = Object.entries(env).map(([name, value]) => `${name} = ${tomlValue(value)}`);
  // Unattended, Codex starts without a server that is not required, and cancels a tool that writes files unless it is approved.
  return `[mcp_servers.pagewell]
command = ${tomlValue(command)}
args = ${tomlValue(args)}
required = true
tools.fetch-batch.approval_mode = "approve"
tools.fetch-url.approval_mode = "approve"
env = { ${settings.join(', ')} }
`;
}

const opencodeJson = ({ command, args, env }: Launch) =>
  toJson({ mcp: { pagewell: { type: 'local', command: [command, ...args], environment: env } } });

async function gooseYaml({ command: cmd, args, env: envs }: Launch): Promise<string> {
  const { dump } = await import('js-yaml');
  const description = 'Reads web pages and PDFs as Markdown';
  const pagewell = { type: 'stdio', name: 'pagewell', description, enabled: true, cmd, args, envs, timeout: 300 };
  return dump({ extensions: { pagewell } }, { lineWidth: -1 });
}

const shellWord = (word: string) => (/^[\w./:-]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`);

export const CLIENTS: Record<string, Client> = {
  'claude-code': {
    title: 'Claude Code',
    place: '.mcp.json in your project, or ~/.claude.json for all projects',
    write: json('mcpServers', { type: 'stdio' }),
  },
  'claude-desktop': {
    title: 'Claude Desktop',
    place:
      'claude_desktop_config.json in ~/Library/Application Support/Claude (Windows: %APPDATA%\\Claude, or for a Store or MSIX install, %LOCALAPPDATA%\\Packages\\Claude_pzs8sxrjxfjjc\\LocalCache\\Roaming\\Claude)',
    write: json('mcpServers'),
  },
  vscode: {
    title: 'VS Code',
    place: '.vscode/mcp.json in your workspace, or the mcp.json of your user profile',
    write: json('servers', { type: 'stdio' }),
  },
  'visual-studio': {
    title: 'Visual Studio',
    place: '.mcp.json in your solution, or %USERPROFILE%\\.mcp.json for all solutions',
    write: json('servers', { type: 'stdio' }),
  },
  cursor: {
    title: 'Cursor',
    place: '.cursor/mcp.json in your project, or ~/.cursor/mcp.json for all projects',
    write: json('mcpServers'),
  },
  windsurf: { title: 'Windsurf', place: '~/.codeium/windsurf/mcp_config.json', write: json('mcpServers') },
  codex: { title: 'Codex', place: '~/.codex/config.toml', write: codexToml },
  gemini: { title: 'Gemini CLI', place: '~/.gemini/settings.json', write: json('mcpServers') },
  opencode: { title: 'opencode', place: '~/.config/opencode/opencode.json', write: opencodeJson },
  zed: {
    title: 'Zed',
    place: 'the file that the command "zed: open settings file" opens',
    write: json('context_servers'),
  },
  goose: {
    title: 'Goose',
    place: '~/.config/goose/config.yaml (Windows: %APPDATA%\\Block\\goose\\config\\config.yaml)',
    write: gooseYaml,
  },
  amp: { title: 'Amp', place: '~/.config/amp/settings.json', write: json('amp.mcpServers') },
  generic: { title: 'mcpServers', place: "your client's MCP settings", write: json('mcpServers') },
  skill: {
    title: 'Agent Skills',
    place: '~/.agents/skills/pagewell/SKILL.md, or for Claude Code ~/.claude/skills/pagewell/SKILL.md',
    write: async ({ command, args }) =>
      (await import('./skill.js')).skillOf([command, ...args].map(shellWord).join(' ')),
  },
};

/** "VS Code", "vs-code" and "vscode" are one name. */
const simplify = (name: string) => name.toLowerCase().replace(/[\s_-]/g, '');

/** Prints a client's configuration for this installation. Only the configuration goes to stdout. */
export async function runConfig(client: string | undefined): Promise<void> {
  const wanted = simplify(client ?? '');
  const found = Object.entries(CLIENTS).find(([name, { title }]) => [name, title].map(simplify).includes(wanted))?.[1];
  if (!found) {
    const problem = client ? `Unknown client ${quote(client)}.` : 'Name a client, as in "pagewell config cursor".';
    throw usageError(`${problem} The clients are: ${Object.keys(CLIENTS).join(', ')}.`);
  }
  // Absolute paths, as desktop clients do not get the shell's PATH. All bundled code lies flat in dist/.
  const args = [fileURLToPath(new URL('./bin.js', import.meta.url))];
  print(await found.write({ command: process.execPath, args, env: { PAGEWELL_LINKS: 'short' } }));
  printNote(`${found === CLIENTS.skill ? 'Save this as' : 'Merge this into'} ${found.place}.`);
}

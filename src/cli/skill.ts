import { SITE_DESCRIPTION } from '../mcp/tools/fetch-site.js';
import { URL_DESCRIPTION } from '../mcp/tools/fetch-url.js';
import { READ_FLAGS } from './flags.js';

/** A skill file in the Agent Skills format, from the tools' own descriptions. `command` starts Pagewell in a shell. */
export function skillOf(command: string): string {
  const flags = READ_FLAGS.flatMap(({ hidden, flags, description }) =>
    hidden ? [] : `- \`${flags}\`: ${description}`,
  );
  return `---
name: pagewell
description: Reads a URL or local file (web page, PDF, Office file, JSON) as Markdown, or searches a whole documentation site. Use it in place of curl to look something up on the web.
---

# Pagewell

\`${command} URL --max-chars 20000\`

${URL_DESCRIPTION} Warnings, and how to read on, go to stderr: read them. Images are written to files, whose paths are printed.

${flags.join('\n')}

\`${command} URL --site --query "question" --keywords "a phrase, a name"\`

${SITE_DESCRIPTION}

\`${command} URL... --out-dir FOLDER\` saves several pages, and \`--help\` lists the rest.
`;
}

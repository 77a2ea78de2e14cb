import { textOf } from '../tree/nodes.js';
import { dropInvisible } from './characters.js';
import type { Handler } from './writer.js';

/**
 * TeX gets no backslashes, which would change it. It ignores spaces, though, so a space disarms whatever a renderer
 * without math would take for a tag, a link, an entity or a code span.
 */
function disarm(tex: string): string {
  return tex
    .replace(/<(?=[a-z/!?]|[^\s<>@]{1,64}@)|\](?=[(:])|&(?=#?\w+;)/gi, '$& ')
    .replace(/(?<!\\)`/g, '‘')
    .replace(/\\.|\$/g, (match) => (match === '$' ? '\\$' : match));
}

/** Once lines are joined, a comment would swallow the next. */
const COMMENT = /(?<!\\)%.*/;
/** A line of a display that would start a block of its own joins the line before. */
const BLOCK_LIKE_LINE = /\n(?=[-+*=>#_~|:]|\d+[.)])/g;

export const writeMath: Handler = (element, writer) => {
  const lines = dropInvisible(textOf(element))
    .split(/[\n\r]/)
    .map((line, index, all) => (index < all.length - 1 ? line.replace(COMMENT, '') : line).trim())
    .filter(Boolean);
  if (lines.length === 0) return;
  if (element.attributes.display !== undefined && writer.context === 'paragraph') {
    const tex = disarm(lines.join('\n')).replace(BLOCK_LIKE_LINE, ' ');
    writer.writeBlock('math', `$$\n${/^(?:[-+*#]+(?:\s|$)|[=>~_|:]|\d+[.)](?:\s|$))/.test(tex) ? '{}' : ''}${tex}\n$$`);
  } else {
    const tex = disarm(lines.join(' '));
    // In a cell, a pipe would be escaped into TeX's double bar.
    const safe =
      writer.context === 'cell' ? tex.replace(/\\?\|/g, (bar) => (bar === '|' ? '\\vert ' : '\\Vert ')) : tex;
    writer.inline.add('math', `$${safe.trimEnd()}${safe.endsWith('\\') ? ' {}' : ''}$`);
  }
};

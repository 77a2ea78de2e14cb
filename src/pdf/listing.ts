import { Tally } from './tally.js';
import type { Line } from './types.js';

const MAX_SPACES = 160;

/** The text of monospaced lines, with the spaces and blank lines that their positions imply. */
export function listingText(lines: Line[]): string {
  const widths = new Tally<number>();
  let left = Infinity;
  let leading = Infinity;
  for (const [index, line] of lines.entries()) {
    for (const { x0, x1, text, font } of line.words) {
      if (font.monospace) widths.add(Math.round(((x1 - x0) / text.length) * 20) / 20, text.length);
    }
    left = Math.min(left, line.x0);
    const step = line.y - (lines[index - 1]?.y ?? -Infinity);
    if (step > line.size * 0.9) leading = Math.min(leading, step > line.size * 1.9 ? line.size * 1.2 : step);
  }
  const cell = widths.commonest() || 1;
  const spaces = (width: number, least: number) =>
    ' '.repeat(Math.min(MAX_SPACES, Math.max(least, Math.round(width / cell))));

  return lines
    .map(({ words, y }, index) => {
      const blanks = index === 0 ? 0 : Math.round((y - (lines[index - 1] as Line).y) / leading - 0.1) - 1;
      const text = words.map((word, position) => {
        const before = words[position - 1];
        if (!before) return spaces(word.x0 - left, 0) + word.text;
        return word.spaced ? spaces(word.x0 - before.x1, 1) + word.text : word.text;
      });
      return '\n'.repeat(Math.max(0, blanks)) + text.join('');
    })
    .join('\n');
}

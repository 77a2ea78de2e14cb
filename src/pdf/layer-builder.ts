import { ACCENTS, withAccent } from './characters.js';
import type { Character } from './fonts.js';
import type { Box, Font, Fragment, Layer, Placed, Shapes, Word } from './types.js';

/** In ems. Justified Times shrinks a space to 0.17, and kerning rarely opens more than 0.1. */
export const SPACE = 0.14;
/** In ems. LaTeX's gutter is 10 points, which is 0.83 em at the largest usual text size. */
const GUTTER = 0.8;

const MAX_LINKS_IN_BAND = 64;

export interface Link extends Box {
  url: string;
}

export interface Glyph extends Placed {
  character: Character;
  font: Font;
  /** Letter-spacing after it, which is no gap between words. */
  tracking: number;
}

/** Gathers the glyphs that run in one direction into words and fragments. */
export class LayerBuilder {
  glyphCount = 0;
  readonly cos: number;
  readonly sin: number;
  readonly #fragments: Fragment[] = [];
  readonly #bounds: Box;
  /** Links by the bands of height that they touch, so that a glyph is compared with few. */
  readonly #links = new Map<number, Link[]>();
  #word: Word | undefined;
  #last: Glyph | undefined;
  #spaceEnd: number | undefined;

  constructor(degrees: number, page: Box, links: Link[]) {
    this.cos = Math.cos((degrees * Math.PI) / 180);
    this.sin = Math.sin((degrees * Math.PI) / 180);
    this.#bounds = this.#turn(page);
    // The box of a link that wraps may cover its neighbours, so the smallest comes first.
    const area = ({ x0, x1, top, bottom }: Box) => (x1 - x0) * (bottom - top);
    for (const link of links.toSorted((a, b) => area(a) - area(b))) {
      const box = { ...this.#turn(link), url: link.url };
      for (let band = this.#band(box.top); band <= this.#band(box.bottom); band++) {
        const others = this.#links.get(band) ?? [];
        if (others.length < MAX_LINKS_IN_BAND) others.push(box);
        this.#links.set(band, others);
      }
    }
  }

  add(glyph: Glyph): void {
    let { text } = glyph.character;
    if (text === '') return;
    if (text === ' ') {
      this.#spaceEnd = glyph.x1;
      return;
    }
    const word = this.#word;
    const last = this.#last;
    const { x0, x1, y, size, font } = glyph;
    const spaceEnd = this.#spaceEnd;
    this.#spaceEnd = undefined;
    this.glyphCount++;
    let start = x0;
    let spaced = false;

    if (word && last && Math.abs(y - last.y) < size * 0.7) {
      const overlap = Math.min(x1, last.x1) - Math.max(x0, last.x0);
      if (overlap > 0.6 * Math.min(x1 - x0, last.x1 - last.x0) && overlap > size * 0.05) {
        const previous = last.character.text;
        // A glyph printed twice imitates bold type.
        if (previous === text && Math.abs(y - last.y) < size * 0.1) return;
        const markAfter = ACCENTS.get(text);
        if (markAfter && /\p{L}/u.test(previous)) {
          word.text = word.text.slice(0, -previous.length) + withAccent(previous, markAfter);
          return;
        }
        const markBefore = ACCENTS.get(previous);
        if (markBefore && /\p{L}/u.test(text)) {
          text = withAccent(text, markBefore);
          word.text = word.text.slice(0, -1);
          if (word.text === '') Object.assign(word, { x0, y, size, font });
          start = word.x1;
        }
      }
      const gap = start - word.x1 - last.tracking;
      // Some producers draw a space and then step back over it.
      spaced = gap > size * (font.monospace && last.font === font ? 0.2 : SPACE);
      spaced ||= spaceEnd !== undefined && start - word.x1 > size * 0.04;
    }

    const href = this.#linkAt((x0 + x1) / 2, y - size * 0.3);
    const continues =
      word &&
      !spaced &&
      word.font === font &&
      (word.href === href || /^[a-z]{2}$/i.test(last?.character.text + text)) &&
      start > word.x1 - size * 0.6 &&
      Math.abs(word.y - y) < size * 0.1 &&
      Math.abs(word.size - size) < size * 0.05 &&
      last?.character.rightToLeft === glyph.character.rightToLeft;
    this.#last = glyph;
    if (continues) {
      word.text = glyph.character.rightToLeft ? text + word.text : word.text + text;
      word.x1 = Math.max(word.x1, x1);
    } else {
      this.#endWord();
      this.#word = { text, x0, x1, y, size, font, href, spaced };
    }
  }

  finish({ rules, dots, shades }: Shapes): Layer {
    this.#endWord();
    for (const fragment of this.#fragments) closeUpLetters(fragment);
    const bounds = this.#bounds;
    return {
      fragments: this.#fragments.filter(
        ({ x0, x1, y, size }) => x1 > bounds.x0 && x0 < bounds.x1 && y > bounds.top && y - size < bounds.bottom,
      ),
      rules: rules.map((rule) => this.#turn(rule)),
      dots: dots.map((dot) => this.#turn(dot)),
      shades: shades.map((shade) => this.#turn(shade)),
      bounds,
    };
  }

  #endWord(): void {
    const word = this.#word;
    if (!word) return;
    const fragment = this.#fragments.at(-1);
    if (fragment && isDropCap(fragment, word)) {
      for (const placed of [fragment, ...fragment.words]) Object.assign(placed, { y: word.y, size: word.size });
      fragment.x1 = word.x0;
      word.spaced = false;
    }
    const size = Math.max(word.size, fragment?.size ?? 0);
    if (
      fragment &&
      Math.abs(word.y - fragment.y) < size * 0.55 &&
      word.x0 - fragment.x1 < size * GUTTER &&
      word.x0 > fragment.x1 - size * 1.5 &&
      word.x0 > fragment.x0
    ) {
      fragment.words.push(word);
      fragment.x1 = Math.max(fragment.x1, word.x1);
      if (word.size > fragment.size * 1.1) Object.assign(fragment, { y: word.y, size: word.size });
    } else {
      const { x0, x1, y } = word;
      this.#fragments.push({ x0, x1, y, size: word.size, words: [word], order: this.#fragments.length });
    }
  }

  #linkAt(x: number, y: number): string | undefined {
    if (this.#links.size === 0) return undefined;
    return this.#links.get(this.#band(y))?.find((box) => x > box.x0 && x < box.x1 && y > box.top && y < box.bottom)
      ?.url;
  }

  #band(y: number): number {
    const { top, bottom } = this.#bounds;
    return Math.floor(Math.min(1, Math.max(0, (y - top) / (bottom - top))) * 100);
  }

  #turn({ x0, x1, top, bottom }: Box): Box {
    const { cos, sin } = this;
    const xs = [x0 * cos + top * sin, x1 * cos + top * sin, x0 * cos + bottom * sin, x1 * cos + bottom * sin];
    const ys = [top * cos - x0 * sin, top * cos - x1 * sin, bottom * cos - x0 * sin, bottom * cos - x1 * sin];
    return { x0: Math.min(...xs), x1: Math.max(...xs), top: Math.min(...ys), bottom: Math.max(...ys) };
  }
}

/** Letter-spaced type arrives as a word for each letter. Its real spaces are the wider gaps. */
function closeUpLetters({ words, size }: Fragment): void {
  if (words.length < 5) return;
  const letters = words.filter(
    ({ text, font }) => /^\p{LC}$/u.test(text) && !font.math && !font.monospace && !font.italic,
  );
  if (letters.length < words.length * 0.75) return;
  const gaps = words.slice(1).map((word, index) => word.x0 - (words[index] as Word).x1);
  const usual = gaps.toSorted((a, b) => a - b)[gaps.length >> 1] as number;
  // With even gaps as wide as a space, it may be a row of single letters.
  if (usual > size * 0.24 && !gaps.some((gap) => gap > usual + size * 0.2)) return;
  for (const [index, gap] of gaps.entries()) (words[index + 1] as Word).spaced &&= gap > usual + size * SPACE;
}

function isDropCap({ words, x1, y, size }: Fragment, next: Word): boolean {
  return (
    words.length === 1 &&
    size > next.size * 1.9 &&
    y - next.y > next.size * 0.7 &&
    y - next.y < size &&
    Math.abs(next.x0 - x1) < next.size &&
    /^\p{Lu}$/u.test(words[0]?.text ?? '')
  );
}

// Gathers the glyphs that run in one direction into words and fragments.
import { ACCENTS, type Character, toCharacter, withAccent } from './characters.js';
import {
  area,
  type Box,
  heightOf,
  holds,
  isNear,
  midHeight,
  overlap,
  type Placed,
  type Span,
  turnBox,
  widthOf,
} from './geometry.js';
import { keepWords, SPACE } from './lines.js';
import { addTo, median, pairsOf, shareOf } from './lists.js';
import type { Fragment, Layer, Shapes, Word } from './types.js';

// In ems.
/** LaTeX's gutter is 10 points, which is 0.83 em at the largest usual text size. */
const GUTTER = 0.8;
const UNDERSCORE = { minWidth: 0.22, maxWidth: 0.7, bearing: 0.08 };

const MAX_UNDERSCORE_THICKNESS = 1.3;
const MAX_UNDERSCORES = 8;
// These two keep the work on a page linear.
const MAX_ZONES_IN_BAND = 64;
const MAX_PATCHES = 200;

/** Where text is a link, or is struck out if there is no `url`. */
export interface Zone extends Box {
  url?: string;
}

/** What the glyphs of one string share. */
interface Style extends Pick<Word, 'font' | 'size' | 'color' | 'tag'> {
  /** Letter-spacing after each glyph, which is no gap between words. */
  tracking?: number;
  /** Counts text objects. */
  run?: number;
}

export interface Glyph extends Span {
  character: Character;
  y: number;
  style: Style;
}

export type LayerBuilder = ReturnType<typeof createLayerBuilder>;

export function createLayerBuilder(degrees: number, page: Box, zones: Zone[]) {
  const bounds = turnBox(page, degrees);
  const zonesAt = indexZones(
    zones.map((zone) => turnBox(zone, degrees)),
    bounds,
  );
  let fragments: Fragment[] = [];
  let word: Word | undefined;
  let last: Glyph | undefined;
  /** Short rules drawn since the last glyph. */
  const strokes: Box[] = [];
  let [glyphCount, patches, order, vowels, isAfterSpace] = [0, 0, 0, '', false];

  function add(glyph: Glyph): void {
    const { character, x0, x1, y, style } = glyph;
    const { size, font, color, tag } = style;
    let { text } = character;
    isAfterSpace ||= text === ' ';
    if (text === '' || text === ' ') return;
    // From left to right, a vowel sign comes before its letter, and off the baseline.
    if (character.rightToLeft) {
      text += vowels;
      vowels = /^\p{Mn}+$/u.test(text) ? text : '';
      if (vowels) return;
    }
    if (strokes.length > 0) addUnderscores({ ...style, x0, x1, y });
    const followsSpace = isAfterSpace;
    isAfterSpace = false;
    glyphCount++;
    const previous = last?.character.text ?? '';
    let start = x0;
    let spaced = false;

    if (word && last && isNear(y, last.y, size * 0.7)) {
      if (overlap(glyph, last) > Math.max(size * 0.05, 0.6 * Math.min(x1 - x0, widthOf(last)))) {
        // A glyph printed twice imitates bold type.
        if (previous === text && isNear(y, last.y, size * 0.1)) return;
        if (ACCENTS.has(text) && /\p{L}/u.test(previous)) {
          word.text = word.text.slice(0, -previous.length) + withAccent(previous, text);
          return;
        }
        if (ACCENTS.has(previous) && /\p{L}/u.test(text)) {
          text = withAccent(text, previous);
          word.text = word.text.slice(0, -1);
          if (word.text === '') Object.assign(word, { x0, y, size, font });
          start = word.x1;
        }
      }
      const gap = start - word.x1;
      const space = size * (font.monospace && word.font === font ? 0.2 : SPACE);
      // Some producers draw a space and then step back over it.
      spaced = gap - (last.style.tracking ?? 0) > space || (followsSpace && gap > size * 0.04);
    }

    const around = zones.length > 0 ? zonesAt({ x0, x1, y, size }) : undefined;
    const href = around?.find(({ url }) => url)?.url;
    const isStruck = around?.some(({ url }) => !url) ?? false;
    // In Arabic, the parts of 10-20 or 3×4 are drawn apart, and read from right to left.
    const isSeam = last?.style.run !== style.run && /\d[-+×=~–—]|[-+×=~–—]\d/.test(previous + text);
    if (
      word?.font === font &&
      !spaced &&
      !isSeam &&
      word.tag === tag &&
      word.isStruck === isStruck &&
      (word.href === href || /^[a-z]{2}$/i.test(previous + text)) &&
      start > word.x1 - size * 0.6 &&
      isNear(word.y, y, size * 0.1) &&
      isNear(word.size, size, size * 0.05) &&
      last?.character.rightToLeft === character.rightToLeft
    ) {
      word.text = character.rightToLeft ? text + word.text : word.text + text;
      word.x1 = Math.max(word.x1, x1);
    } else {
      endWord();
      word = { text, x0, x1, y, size, font, color, href, tag, isStruck, spaced, order };
    }
    last = glyph;
  }

  /** TeX's text fonts have no underscore, so it draws a short rule on the baseline, between the glyphs around it. */
  function addUnderscores(next?: Placed & Style): void {
    const drawn = strokes.splice(0);
    for (const [index, stroke] of drawn.entries()) {
      const fits = ({ y, size }: Placed, gap: number, underscores: number) => {
        const [width, drop] = [widthOf(stroke) / size, ((stroke.top + stroke.bottom) / 2 - y) / size];
        const isShaped = width > UNDERSCORE.minWidth && width < UNDERSCORE.maxWidth && drop > -0.08 && drop < 0.2;
        return isShaped && gap > -size * 0.05 && gap < size * UNDERSCORE.maxWidth * underscores;
      };
      let beside: (Placed & Style) | undefined;
      if (word && fits(word, stroke.x0 - word.x1, 1)) {
        if (!next || overlap(stroke, next) < word.size * 0.1 || !isNear(next.y, word.y, word.size)) beside = word;
        // Each of the strokes that follow takes room too.
      } else if (next && fits(next, next.x0 - stroke.x1, drawn.length - index)) beside = next;
      if (!beside) continue;
      const bearing = beside.size * UNDERSCORE.bearing;
      add({
        character: toCharacter('_'),
        x0: stroke.x0 - bearing,
        x1: stroke.x1 + bearing / 2,
        y: beside.y,
        style: beside,
      });
    }
  }

  function endWord(): void {
    if (!word) return;
    const { x0, x1, y, size } = word;
    const fragment = fragments.at(-1);
    if (fragment && isDropCap(fragment, word)) {
      Object.assign(fragment.words[0], { y, size, tag: word.tag });
      Object.assign(fragment, { y, size, x1: x0 });
      word.spaced = false;
    }
    const em = Math.max(size, fragment?.size ?? 0);
    if (
      fragment &&
      isNear(y, fragment.y, em * 0.55) &&
      x0 > Math.max(fragment.x0, fragment.x1 - em * 1.5) &&
      x0 - fragment.x1 < em * GUTTER
    ) {
      word.order = fragment.order;
      fragment.words.push(word);
      fragment.x1 = Math.max(fragment.x1, x1);
      if (size > fragment.size * 1.1) Object.assign(fragment, { y, size });
    } else {
      word.order = order++;
      fragments.push({ x0, x1, y, size, words: [word], order: word.order });
    }
  }

  return {
    degrees,
    add,
    glyphCount: () => glyphCount,

    /** Notes a painted box that may be an underscore. */
    addStroke(upright: Box): void {
      const box = turnBox(upright, degrees);
      if (heightOf(box) < MAX_UNDERSCORE_THICKNESS && strokes.length < MAX_UNDERSCORES) strokes.push(box);
    },

    /** Takes out the words so far that a patch hides. */
    cover(upright: Box): void {
      if (degrees % 90 || ++patches > MAX_PATCHES) return;
      const patch = turnBox(upright, degrees);
      const isShown = ({ x0, x1, y, size }: Word) =>
        !(x0 > patch.x0 - 1 && x1 < patch.x1 + 1 && y < patch.bottom + 1 && y - size * 0.6 > patch.top);
      if (word && !isShown(word)) word = undefined;
      fragments = fragments.filter((fragment) => fragment.y < patch.top || keepWords(fragment, isShown));
    },

    finish(shapes: Shapes): Layer {
      addUnderscores();
      endWord();
      fragments.forEach(closeUpLetters);
      const turned = <Kind extends Box>(boxes: Kind[]) => boxes.map((box) => turnBox(box, degrees));
      return {
        fragments: fragments.filter(
          ({ x0, x1, y, size }) => x1 > bounds.x0 && x0 < bounds.x1 && y > bounds.top && y - size < bounds.bottom,
        ),
        rules: turned(shapes.rules),
        dots: turned(shapes.dots),
        shades: turned(shapes.shades),
        bounds,
        degrees,
      };
    },
  };
}

/** Files zones under the bands of height that they touch, so that a glyph is compared with few. */
function indexZones(zones: Zone[], bounds: Box): (text: Placed) => Zone[] | undefined {
  const bands = new Map<number, Zone[]>();
  const bandAt = (y: number) => Math.floor(Math.min(1, Math.max(0, (y - bounds.top) / heightOf(bounds))) * 100);
  // The box of a link that wraps may cover its neighbours, so the smallest comes first.
  for (const zone of zones.sort((a, b) => area(a) - area(b))) {
    for (let band = bandAt(zone.top); band <= bandAt(zone.bottom); band++)
      if (bands.get(band)?.length !== MAX_ZONES_IN_BAND) addTo(bands, band, zone);
  }
  return (text) => bands.get(bandAt(midHeight(text)))?.filter((zone) => holds(zone, text));
}

/** Letter-spaced type arrives as a word for each letter. Its real spaces are the wider gaps. */
function closeUpLetters({ words, size }: Fragment): void {
  const isLetter = ({ text, font }: Word) =>
    text.length === 1 && /\p{LC}/u.test(text) && !font.math && !font.monospace && !font.italic;
  if (words.length < 5 || shareOf(words, isLetter) < 0.75) return;
  const gaps = pairsOf(words).map(([before, word]) => word.x0 - before.x1);
  const usual = median(gaps);
  // With even gaps as wide as a space, it may be a row of single letters.
  if (usual > size * 0.24 && !gaps.some((gap) => gap > usual + size * 0.2)) return;
  for (const [before, word] of pairsOf(words)) word.spaced &&= word.x0 - before.x1 > usual + size * SPACE;
}

function isDropCap({ words, x1, y, size }: Fragment, next: Word): boolean {
  const isTall = size > next.size * 1.9 && y - next.y > next.size * 0.7 && y - next.y < size;
  return words.length === 1 && isTall && isNear(next.x0, x1, next.size) && /^\p{Lu}$/u.test(words[0].text);
}

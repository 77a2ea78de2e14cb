import { runsBackward } from './directions.js';
import { type Box, extent, overlap } from './geometry.js';
import type { Fragment, Line } from './types.js';

/** More dots on a page are the points of a chart. */
const MAX_DRAWN_BULLETS = 200;
const BULLET = /^[•◦▪▫■□●○‣⁃∙·►▶▸➢➤⮚⮞➔◆◇♦❖・❑❒✓-✘☐-☒]/;
/** These say something, so they stay in their item. */
export const TICK_OR_BOX = /[✓-✘☐-☒□]/;
/** These start a list item only where a new block may start. */
const WEAK_MARKER = /^(?:[-–—*∗]|\(?(?:\d{1,3}|[a-z]|[ivx]{1,4})\)|(?:\d{1,3}|[a-z]|[ivx]{1,4})\.)$/;
export const CAPTION =
  /^(?:(?:fig(?:ure|ura|\.)?|tab(?:le|elle|leau|la|\.)|listing|algorithm|chart|diagram|exhibit|graph|abbildung|图|図|表) ?[A-Z]?[\dIVX][\d.-]*(?:[:.]| \P{Ll}|$)|(?:figure|table) ?:)/iu;
export const isTableCaption = (text: string) => /^(?:tab|表)/i.test(text);

/** The bullet or number with which a line starts. */
export function markerOf({ words: [first, second] }: Line): string | undefined {
  if (BULLET.test(first.text) && (second || first.text.length > 1)) return first.text.charAt(0);
  if (!second?.spaced) return undefined;
  // Word's second-level bullet is a letter o in Courier.
  if (first.font.monospace) return first.text === 'o' && !second.font.monospace ? 'o' : undefined;
  return WEAK_MARKER.test(first.text) ? first.text : undefined;
}

export const isBullet = (marker = '') => BULLET.test(marker);

/** Browsers draw bullets as shapes. This gives each one that stands before some text a character. */
export function addDrawnBullets(fragments: Fragment[], dots: Box[]): void {
  if (dots.length > MAX_DRAWN_BULLETS) return;
  for (const dot of dots) {
    const middle = (dot.top + dot.bottom) / 2;
    const level = fragments.filter(({ y, size }) => middle < y && middle > y - size * 0.7);
    const gapTo = (text: Fragment) => (runsBackward([text]) ? dot.x0 - text.x1 : text.x0 - dot.x1);
    const fragment = level.find((text) => gapTo(text) > 0 && gapTo(text) < text.size * 1.3);
    if (!fragment || level.some((text) => text !== fragment && overlap(text, dot) > -text.size)) continue;
    const [first] = fragment.words;
    const { y, size, color, tag, order } = first;
    const bullet = { ...extent([dot]), y, size, color, tag, order, text: '•', font: { name: '' }, spaced: false };
    const isOnRight = dot.x0 > fragment.x0;
    fragment.words.splice(isOnRight ? Infinity : 0, 0, bullet);
    (isOnRight ? bullet : first).spaced = true;
    Object.assign(fragment, extent([fragment, dot]));
  }
}

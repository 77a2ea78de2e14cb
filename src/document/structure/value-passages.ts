import type { Searchable } from '../passage-index.js';
import { piecesOfText } from '../passages.js';
import type { Range } from '../types.js';
import type { SourceValues } from './values.js';

/** A longer value is searched by its members. */
const MAX_WHOLE_CHARS = 1400;
/** In a file that would have more passages, short neighbours share one. */
const MAX_PASSAGES = 200_000;
const MAX_PATH_CHARS = 300;
const HAS_WORDS = /[\p{L}\p{N}]/u;
const HAS_COMMENT = /(?:^|\s)(?:#|\/[/*])/;

/** JSON's escapes would hide words, or join them. */
const unescaped = (source: string) =>
  source.replace(/\\(?:u([\da-f]{4})|[nrt])/gi, (_, code?: string) =>
    code ? String.fromCharCode(Number.parseInt(code, 16)) : ' ',
  );

/** The largest whole values that are short enough to read, within some values. `titles` has more words to find one by. */
export function* passagesOfValues(values: SourceValues, tops: number[], titles: Map<number, string>) {
  const { text } = values.fence;
  const isSplit = (value: number) =>
    values.nextOf(value) > value + 1 &&
    (value === values.tree.root || values.endOf(value) - values.startOf(value) > MAX_WHOLE_CHARS);
  let count = 0;
  for (const top of tops) {
    for (let value = top; value < values.nextOf(top); value = isSplit(value) ? value + 1 : values.nextOf(value))
      count++;
  }
  const leastChars = count > MAX_PASSAGES ? (2 * text.length) / MAX_PASSAGES : 0;

  function* passagesAt(range: Range, pointer: string, path: string, term: string, isOperation = false) {
    for (const { start, end } of piecesOfText(text, range)) {
      const passage = { start, end, ...values.frameAt(start, end), pointer, isOperation };
      yield { passage, text: `${path} ${unescaped(text.slice(start, end))}`, heading: path, term };
    }
  }

  function* passagesWithin(value: number, pointer: string, outerPath: string): Generator<Searchable> {
    const key = values.isObject(values.parentOf(value)) ? values.keyOf(value).slice(0, MAX_PATH_CHARS) : '';
    const title = titles.get(key === 'summary' ? values.parentOf(value) : value);
    const term = `${key} ${title ?? ''}`;
    const path = `${outerPath} ${term}`.slice(-MAX_PATH_CHARS);
    if (!isSplit(value)) return yield* passagesAt(values.rangeOf(value), pointer, path, term, title !== undefined);
    // Between members there are comments, and after the last, whatever did not parse.
    let reached = values.startOf(value);
    function* gapTo(end: number, isWanted: RegExp) {
      const gap = text.slice(reached, end);
      if (HAS_WORDS.test(gap) && isWanted.test(gap)) yield* passagesAt({ start: reached, end }, pointer, path, term);
    }
    const members = values.membersOf(value);
    for (let index = 0; index < members.length; index++) {
      const first = members[index] as number;
      const start = values.startOf(first);
      yield* gapTo(start, HAS_COMMENT);
      while (values.endOf(members[index + 1] ?? -1) - start < leastChars) index++;
      reached = values.endOf(members[index] as number);
      if (members[index] === first) yield* passagesWithin(first, pointer + values.stepTo(first), path);
      else yield* passagesAt({ start, end: reached }, pointer, path, '');
    }
    yield* gapTo(values.endOf(value), HAS_WORDS);
  }

  for (const top of tops) {
    const outer = values.pathTo(values.parentOf(top)).map((step) => values.keyOf(step));
    yield* passagesWithin(top, values.pointerOf(top), outer.join(' '));
  }
}

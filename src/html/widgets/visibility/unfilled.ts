import { isDiscarded, setChildren } from '../../../tree/edit.js';
import { createElement, type Element } from '../../../tree/nodes.js';
import { find, hasText, shortText } from '../../../tree/search.js';
import { HEADINGS } from '../../../tree/tags.js';
import { UNFILLED_MARK } from '../../obstacles/advice.js';
import { isPlaceholder } from '../../obstacles/own-text.js';
import { writeOff } from '../removal.js';
import type { ScannedPage, Widget } from '../widget.js';

const MAX_NOTICE_CHARS = 120;
const MAX_SLOTS = 4;
/** What scripts add beside the content. */
const EXTRA =
  /(?<![a-z])(?:ads?|advert\w*|gpt|dfp|share|social|comments?|disqus|related|newsletter|anchor|spacer|toc)(?![a-z])/i;

/** An element that a script can find, by an id, its data or its own tag. */
function isSlot({ name, attributes }: Element): boolean {
  if (!/^(?:div|section|table|tbody|ul|ol|pre)$|-/.test(name) || EXTRA.test(`${attributes.id} ${attributes.class}`))
    return false;
  return (
    name.includes('-') || Object.keys(attributes).some((key) => /^(?:id|data-(?:src|url|\w*component))$/.test(key))
  );
}

/** The slot that is all of a heading's section. */
function findSlot(heading: Element, { siblings }: ScannedPage): Element | undefined {
  const boxes: Element[] = [];
  let next = siblings.beside(heading, 1);
  for (; next && !HEADINGS.has(next.name); next = siblings.beside(next, 1)) {
    const text = shortText(next, MAX_NOTICE_CHARS);
    if (text === undefined || (text && !isPlaceholder(text)) || boxes.push(next) > MAX_SLOTS) return undefined;
  }
  const last = boxes.at(-1);
  const endsParent = last && last.parent?.children.findLast((node) => node === last || hasText(node)) === last;
  // A heading's wrapper may end before its section does.
  const endsSection = next
    ? next.name <= heading.name
    : endsParent && /^(?:section|article|main)$/.test(last.parent?.name ?? '');
  // What a widget removed was there to begin with.
  const hadContent = (inner: Element) =>
    /^(?:img|a|form)$/.test(inner.name) || (isDiscarded(inner) && !!inner.notes?.removed);
  if (!endsSection || boxes.some((box) => hadContent(box) || find(box, hadContent))) return undefined;
  return boxes.map((box) => (isSlot(box) ? box : find(box, isSlot))).find(Boolean);
}

/** Marks where a heading is followed only by an empty element that a script fills. */
export const unfilledSections: Widget = (page) => {
  // Data and formulas fill nothing, and are the only scripts that a rendered page still has.
  if (page.scripts.every(({ attributes }) => /json|^math\//.test(attributes.type ?? ''))) return;
  for (const heading of page.find({ tags: 'h2 h3 h4 h5 h6' })) {
    const slot = HEADINGS.has(heading.name) && hasText(heading) ? findSlot(heading, page) : undefined;
    // An element that a link leads to is an anchor.
    if (!slot || page.controlledIds.has(slot.attributes.id ?? '')) continue;
    writeOff(slot.children, 'fallback');
    slot.name = 'div';
    setChildren(slot, [createElement('#comment', { text: UNFILLED_MARK })]);
  }
};

import { annotate, become, discard, wrapChildren } from '../../tree/edit.js';
import type { Element } from '../../tree/nodes.js';
import {
  childElements,
  classMatches,
  contains,
  find,
  findAncestor,
  findOutermost,
  firstText,
  hasText,
  shortText,
} from '../../tree/search.js';
import { decodeFragment, FRAGMENT_LINKS, fragmentOf, hasTag, isBlock, isHeading, isTaken, tagged } from './elements.js';
import { remove, removeStart, writeOff } from './removal.js';
import type { ScannedPage, Widget } from './widget.js';

const MARKER = /^[[(]?\s*((?:[a-z]+ )?\d{1,4}|[a-z]{1,2}|[*†‡§]{1,3})\s*[\])]?[.:]?$/i;
const BACK_NAME = /(?<![a-z])(?:fn|note|footnote)?(?:back|return)|reversefootnote/;
const BACK_TEXT = /^(?:[↩↑^⤴⏎↵][\ufe0e\ufe0f]?\s*\d*|back|return|jump up.*)$/i;
const MAX_MARKER_CHARS = 16;
const MAX_BACK_LINK_CHARS = 20;
const MAX_NOTE_NODES = 20;

const namesOn = ({ attributes }: Element) =>
  `${attributes.class} ${attributes.id ?? attributes.name} ${attributes.role}`;
export const isNamedNote = (element: Element) => /note|(?:^|[^a-z])(?:fn|ftn|cite|ref|foot)/i.test(namesOn(element));
export const markerOf = (element: Element) => MARKER.exec(shortText(element, MAX_MARKER_CHARS) ?? '')?.[1];

function isReference(link: Element): boolean {
  const { class: classes, role, href = '' } = link.attributes;
  const isRaised = link.parent?.name === 'sup' || !!find(link, tagged('sup'), 1);
  const isNamed = /noteref|footnote/i.test(`${classes} ${role}`) || /#_?(?:ftn|edn|fn|footnote)[-:_]?\d+$/.test(href);
  return (isRaised || isNamed) && !/backlink|backref/.test(`${classes} ${role}`);
}

/** The element that holds the note's text, given the one that its reference points at. */
function noteAt(target: Element, { siblings }: ScannedPage): Element | undefined {
  let note = isBlock(target) ? target : findAncestor(target, isBlock, 3);
  const parent = note?.parent;
  if (!note || !parent) return undefined;
  // Docutils and texinfo put the marker in a term or heading of its own, and the text after it.
  if ((note.name === 'dt' || isHeading(note)) && markerOf(note)) {
    const text = [target, parent].some(isNamedNote) ? siblings.beside(note, 1) : undefined;
    if (text) remove(note, 'note marker');
    return text;
  }
  if (note !== target) {
    const first = firstText(note);
    if (!first || (hasText(target) && !contains(target, first))) return undefined;
    const opensParent = parent.children.length < MAX_NOTE_NODES && childElements(parent)[0] === note;
    if (opensParent && (parent.name === 'li' || classMatches(parent, /footnote(?!s)/))) note = parent;
  }
  const isNote = note.name === 'li' || isNamedNote(note) || isNamedNote(target);
  return isNote && !isHeading(note) && !find(note, isHeading) ? note : undefined;
}

/** Drops the note's own number and its links back. */
function cleanNote(note: Element, marker: string, { url }: ScannedPage): void {
  let own: Element | undefined;
  for (let above = firstText(note)?.parent; above && above !== note; above = above.parent)
    if (markerOf(above) === marker) own = above;
  if (own) remove(own, 'note marker');
  const rest = firstText(note);
  const opening = own ? /^\s*[.:\]]\s/ : new RegExp(`^\\s*\\[?${marker.replace(/\W/g, '[$&]')}[.\\])]\\s`);
  if (rest) removeStart(rest, opening.exec(rest.value)?.[0].length ?? 0, 'note marker');
  for (const link of findOutermost(note, (inner) => inner.name === 'a' || classMatches(inner, /backrefs/))) {
    if (link.name === 'a' && fragmentOf(link, url) === undefined) continue;
    if (BACK_NAME.test(namesOn(link)) || BACK_TEXT.test(shortText(link, MAX_BACK_LINK_CHARS) ?? ''))
      remove(link, 'note marker');
  }
}

export const footnotes: Widget = (page) => {
  const notes = new Map<Element, { label: string; marker: string }>();
  const notesByTarget = new Map<Element, Element | undefined>();
  const labels = new Set<string>();
  function claim(note: Element, marker: string): string {
    const wanted = /^[\w ]+$/.test(marker) ? marker.replace(' ', '-') : 'note';
    const label = notes.get(note)?.label ?? (labels.has(wanted) ? `${wanted}-${labels.size}` : wanted);
    if (!notes.has(note)) notes.set(note, { label, marker });
    labels.add(label);
    return label;
  }
  for (const link of page.find(FRAGMENT_LINKS)) {
    const marker = link.name === 'a' && isReference(link) && markerOf(link);
    // The link may spell this page's address in another way. That its note is here settles it.
    const target = marker && page.ids.get(decodeFragment(link.attributes.href ?? ''));
    if (!target) continue;
    // A reference that has been seen is no note: this link is the note's way back to it.
    if (!notesByTarget.has(target) && !isTaken(target)) notesByTarget.set(target, noteAt(target, page));
    const note = notesByTarget.get(target);
    if (!note || contains(note, link)) continue;
    const { parent = link } = link;
    const reference = hasTag(parent, 'sup span') && markerOf(parent) === marker ? parent : link;
    writeOff(reference.children, 'note marker');
    discard(link);
    become(reference, '#footnote-reference', [], { label: claim(note, marker) });
  }
  for (const list of new Set([...notes.keys()].filter(tagged('li')).map(({ parent }) => parent as Element))) {
    // Notes that nothing cites keep their numbers too.
    for (const [index, item] of childElements(list).entries()) if (item.name === 'li') claim(item, String(index + 1));
    annotate(list, { widget: 'footnotes' }).name = 'div';
  }
  for (const [note, { label, marker }] of notes) {
    cleanNote(note, marker, page);
    if (note.name === 'table') for (const cell of findOutermost(note, tagged('td'))) cell.name = 'div';
    if (note.name !== 'li') annotate(note, { widget: 'footnotes' });
    note.name = 'div';
    wrapChildren(note, '#footnote', { label });
  }
};

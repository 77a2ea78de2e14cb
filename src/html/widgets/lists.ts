import { annotate, discard, prepend } from '../../tree/edit.js';
import { createText, type Element, type Node } from '../../tree/nodes.js';
import { childElements, classMatches, find, findAncestor, hasText, shortText } from '../../tree/search.js';
import { asElement, contentOf, hasTag, isHeading, tagged, valuesOf } from './elements.js';
import { becomeLabel, remove } from './removal.js';
import type { ScannedPage, Trigger, Widget } from './widget.js';

const BOXES: Trigger = {
  tags: 'input',
  classes: /checked$|done$|completed?$|checkbox-o|square(?:-o)?$/,
  keys: /^(?:aria-checked|data-(?:checked|list|task-state))$/,
};
const DONE = /(?:^|[\s_-])(?:checked|done|completed?|checkbox-on|check-square(?:-o)?)(?:\s|$)|ItemChecked/;
const OPEN = /(?:^|[\s_-])(?:unchecked|undone|not-done|incomplete|checkbox-off|fa-square(?:-o)?)(?:\s|$)/;
/** As a style, or as a class that is named after one. */
const NUMBERED =
  /(?:list-style(?:-type)?\s*:[^;]{0,20}?|(?:^|\s)list-(?:style-(?:type-)?|\[)?)(?:decimal|(?:lower|upper)-(?:alpha|latin|roman))/i;
const MAX_BOX_DEPTH = 4;
const MAX_MARKER_CHARS = 40;

const isItem = tagged('li');

/** Whether a check box is ticked, if the element is one by its type, its role or its data. */
export function isTicked(element: Element): boolean | undefined {
  const { name, attributes } = element;
  if (name === 'input') return attributes.type?.toLowerCase() === 'checkbox' ? 'checked' in attributes : undefined;
  const aria = /^(?:checkbox|switch)$/.test(attributes.role ?? '') ? ['aria-checked'] : [];
  const [state = ''] = valuesOf(element, [...aria, 'data-checked', 'data-list', 'data-task-state']);
  if (/^(?:true|checked|done)$/i.test(state)) return true;
  return /^(?:false|unchecked|todo)$/i.test(state) ? false : undefined;
}

/** Whether no text of the item comes before the box. */
const opens = (box: Element, item: Element): boolean =>
  box === item ||
  (box.parent?.children.find((node) => node === box || hasText(node)) === box && opens(box.parent, item));

function normalizeTask(box: Element): void {
  const item = isItem(box) ? box : findAncestor(box, isItem, MAX_BOX_DEPTH);
  const inTasks = [box, item, (item ?? box).parent].some(
    (near) => near && classMatches(near, /task|to-?do|check-?list/i),
  );
  const stated = isTicked(box);
  // A class alone counts only among tasks: a filter's options and a form's steps are "checked" and "done" too.
  const ticked = stated ?? (inTasks ? !classMatches(box, OPEN) && (classMatches(box, DONE) || undefined) : undefined);
  // A menu's tree folds with check boxes.
  if (ticked === undefined || classMatches(box, /toggle|toctree/) || findAncestor(box, tagged('nav aside #discarded')))
    return;
  const task = ticked ? 'done' : 'open';
  if (box.name === 'ul') {
    // Some editors make a list of each run of tasks that are in one state.
    if (stated !== undefined) for (const own of childElements(box)) annotate(own, { task, ...own.notes });
  } else if (!item) {
    if (inTasks && !hasText(box)) becomeLabel(box, ticked ? ' ☑ ' : ' ☐ ', 'icon');
  } else if (opens(box, item)) {
    const list = annotate(item, { task }).parent;
    // Where only what is done has a mark, the rest is open.
    if (stated === undefined && list && !list.notes?.task)
      for (const other of [list, ...childElements(list)]) annotate(other, { task: 'open', ...other.notes });
  }
}

/** A marker that the page draws itself, in place of the list's own. */
function adoptMarker(marker: Element, { siblings }: ScannedPage): void {
  const item = findAncestor(marker, isItem, 2);
  const text = shortText(marker, MAX_MARKER_CHARS);
  if (!item?.parent || !text) return;
  const number = item.parent.name === 'ol' && /^\(?(\d+)[.)]$/.exec(text)?.[1];
  if (number) item.attributes.value = number;
  const isOwn = !number && !/^[•∙◦–∗·-]$/.test(text);
  if (!isOwn) remove(marker, 'list marker');
  else if (item.parent.name === 'ol') item.parent.name = 'ul';
  const paragraph = isOwn && asElement(siblings.beside(marker, 1)?.children.find(tagged('p')));
  if (!paragraph) return;
  prepend(paragraph, createText(`${text} `));
  discard(marker);
}

/** A list's style or class can number it, as `type` does. Editors often put that style on each item. */
function readNumbering(list: Element): void {
  const { attributes } = list;
  const hints = `${find(list, isItem, 1)?.attributes.style}; ${attributes.style}; ${attributes.class}`;
  if (NUMBERED.test(hints) || /^[1ai]$/i.test(attributes.type ?? '')) list.name = 'ol';
  const numbering = list.name === 'ol' && /\b(lower|upper)-?(alpha|latin|roman)\b/.exec(hints);
  if (!numbering) return;
  const type = numbering[2] === 'roman' ? 'i' : 'a';
  attributes.type = numbering[1] === 'upper' ? type.toUpperCase() : type;
}

/** Whether it is an item that is one whole section, or else white space. */
function isSection(item: Node): boolean {
  if (item.type === 'text') return !hasText(item);
  const section = find(item, tagged('section'), 1);
  return !!section && contentOf(item).length === 1 && !!find(section, isHeading, 2);
}

export const lists: Widget = (page) => {
  page.find(BOXES).forEach(normalizeTask);
  for (const marker of page.find({ classes: /^ltx_tag_item$/, searched: true })) adoptMarker(marker, page);
  for (const list of page.find({ tags: 'ul ol' })) {
    if (hasTag(list, 'ul ol')) readNumbering(list);
    // Javadoc nests a page's sections in lists, which would indent all of it.
    if (list.name === 'ul' && list.children.every(isSection))
      for (const part of [list, ...childElements(list)]) part.name = 'div';
  }
};

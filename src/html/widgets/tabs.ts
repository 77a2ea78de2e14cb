import { toOneLine } from '../../markdown/characters.js';
import { annotate, discard, prepend, setChildren, wrapChildren } from '../../tree/edit.js';
import { createElement, type Element, type Node } from '../../tree/nodes.js';
import { childElements, contains, find, findAncestor, findOutermost, hasText, shortText } from '../../tree/search.js';
import { namesOf } from '../../tree/tags.js';
import { inPageOrder } from '../page-index.js';
import {
  asElement,
  createLabel,
  createPhrase,
  hasTag,
  isBlock,
  isCustom,
  isHeading,
  isPre,
  isTaken,
  pad,
  tagged,
  valuesOf,
} from './elements.js';
import { remove, supply, writeOff } from './removal.js';
import type { ScannedPage, Trigger, Widget } from './widget.js';

const LISTS: Trigger = {
  classes:
    /(?:^|[-_]|^code)(?:tabs|tabbed-labels|nav-pills|tabs?[-_]*(?:list|nav|buttons|bar|headers?|titles|labels|menu|links|toolbar))$|^tab$/,
  roles: 'tablist',
  searched: true,
};
const PANEL = /(?:^|[-_])tab(?:s|bed)?[-_]*(?:pane|panel|content|block|body)(?:$|[-_])|^tabitem|^has-pivot$/;
const PANELS: Trigger = { classes: PANEL, roles: 'tabpanel' };
const TARGETS = namesOf('aria-controls data-bs-target data-target href data-tab data-tab-target');
const KEYS = namesOf('data-tab data-w-tab data-tab-id data-value data-tab-item');
const TITLES = namesOf('data-title data-label data-tab-title data-tab-name data-pivot label title aria-label');
const VERSIONS = /^data-(?:(?:docs?|product|only|for|if)-)?(?:monikers?|versions?)$/;
const UNLOADED = 'Not in the page: this tab loads on a click.';
/** A parent with more children than this is a section of the page. */
const MAX_SCOPE_NODES = 12;
/** A group's root has at most so many children for each tab, and so many besides. */
const [MAX_NODES_PER_TAB, MAX_OTHER_NODES] = [6, 8];
const MAX_LABEL_CHARS = 200;
/** How far above its labels a group's root may be. */
const MAX_CLIMB = 5;
/** How many elements may lie between the labels and the first panel. */
const MAX_SEARCHED = 300;
/** A version picker's options are shorter than this. */
const MAX_OPTION_CHARS = 24;

const isTab = ({ attributes }: Element) => attributes.role === 'tab';
const isTabList = ({ attributes }: Element) => attributes.role === 'tablist';
const isPanel = (element: Element, page: ScannedPage) =>
  element.attributes.role === 'tabpanel' || page.matches(element, PANELS);
const isShort = (label: Element) => shortText(label, MAX_LABEL_CHARS) !== undefined;
const hasContent = (panel?: Element) => !!panel && (hasText(panel) || !!find(panel, tagged('img #comment')));

function spacedText(node: Node): string {
  if (node.type === 'text') return node.value;
  const text = node.children.map(spacedText).join('');
  return isBlock(node) || node.name === 'br' ? ` ${text} ` : text;
}

function labelPanel(panel: Element, text: string | undefined, { siblings }: ScannedPage, isSupplied = true): void {
  const { parent } = annotate(panel, { shown: true, tabPanel: true });
  if (!text) return;
  const label = annotate(createLabel(text), { tabLabel: true });
  if (isSupplied) supply(label, 'attribute');
  if (hasTag(panel, 'tr thead tbody tfoot')) prepend(find(panel, tagged('td th')) ?? panel, label);
  else if (parent && hasTag(panel, 'pre code table ul ol dl img p')) {
    const index = siblings.indexOf(panel);
    parent.children[index] = Object.assign(createElement('div', {}, [label, panel]), { parent });
  } else prepend(panel, label);
}

function moveLabel(tab: Element, panel: Element, page: ScannedPage): void {
  for (const icon of findOutermost(tab, tagged('svg')))
    if (shortText(tab, MAX_LABEL_CHARS) !== shortText(icon, MAX_LABEL_CHARS)) remove(icon, 'icon');
  const pictured = find(tab, tagged('img'))?.attributes.alt?.replace(/ (?:logo|icon)$/i, '');
  const text = toOneLine(spacedText(tab)) || valuesOf(tab, ['aria-label', 'title'])[0] || pictured;
  if (panel.notes?.tabPanel) writeOff(tab.children, 'duplicate');
  else labelPanel(panel, text, page, !hasText(tab));
  discard(tab);
}

function findLabels(list: Element, page: ScannedPage): Element[] {
  const own = (test: (element: Element) => boolean) =>
    findOutermost(list, (inner) => test(inner) || isPanel(inner, page)).filter(test);
  const tabs = own(isTab);
  if (tabs.length > 0) return tabs;
  const children = childElements(list).filter((child) => child.name !== 'input' && !isTaken(child));
  const members = children.length === 1 && children[0]?.name === 'ul' ? childElements(children[0]) : children;
  if (members.some((member) => isPanel(member, page) || !isShort(member) || find(member, isPre))) return [];
  const controls = own(tagged('button label a'));
  return controls.length > 0 ? controls : members.filter(hasText);
}

/** The panels from `branch` on, or else from its parent on. A match that holds further matches is their wrapper. */
function findPanels(list: Element, page: ScannedPage, branch = list, climbs = 1): Element[] {
  const scope = branch.parent;
  const panels: Element[] = [];
  let budget = MAX_SEARCHED;
  function gather({ children }: Element, from: number): boolean {
    for (let index = from; index < children.length; index++) {
      const child = asElement(children[index]);
      if (!child || isTab(child)) continue;
      if (panels.length === 0 && --budget < 0) return false;
      const { role, class: classes } = child.attributes;
      // The next group starts at its own labels.
      if (child !== list && (isTabList(child) || (classes && classes === list.attributes.class))) return false;
      const isOwn = role === 'tabpanel' || (isPanel(child, page) && !find(child, (inner) => isPanel(inner, page), 1));
      if (isOwn && !contains(child, list)) panels.push(child);
      else if (!gather(child, 0)) return false;
    }
    return true;
  }
  if (!scope) return [];
  gather(scope, page.siblings.indexOf(branch));
  // Further up, the search would cross into the rest of the page.
  const isLast = panels.length > 0 || climbs === MAX_CLIMB || scope.children.length > MAX_SCOPE_NODES;
  return isLast ? panels : findPanels(list, page, scope, climbs + 1);
}

/** For each label, the panel that it names or that names it. Ids are often repeated, so near panels come first. */
function pairByName(labels: Element[], panels: Element[], page: ScannedPage): (Element | undefined)[] {
  const near = new Map<string, Element>();
  for (const panel of panels.toReversed())
    for (const key of ['id', 'aria-labelledby', ...KEYS])
      if (panel.attributes[key]) near.set(`${key} ${panel.attributes[key]}`, panel);
  return labels.map((label) => {
    const { attributes } = label;
    const href = (attributes.href ?? find(label, tagged('a'), 2)?.attributes.href)?.match(/^#.+/)?.[0];
    const ids = [...TARGETS].flatMap((key) => (key === 'href' ? href : attributes[key])?.replace(/^#/, '') || []);
    // A plain link in a bar of tabs may just jump to a section of the page.
    const switches =
      label.name !== 'a' || valuesOf(label, ['role', 'data-toggle', 'data-bs-toggle', 'aria-controls'])[0];
    return [
      ...ids.map((id) => near.get(`id ${id}`)),
      near.get(`aria-labelledby ${attributes.id}`),
      ...[...KEYS].map((key) => near.get(`${key} ${attributes[key]}`)),
      ...(switches ? ids.map((id) => page.ids.get(id)) : []),
    ].find((panel) => panel && !contains(panel, label) && !isHeading(panel));
  });
}

/** Panels with no mark of their own are the elements after the labels, or the children of the one that follows. */
function pairByOrder(list: Element, labels: Element[], marked: Element[], { siblings }: ScannedPage): Element[] {
  if (marked.length === labels.length) return marked;
  const next = siblings.beside(list, 1) ?? siblings.beside(list.parent ?? list, 1);
  const leavesPage = labels.some(({ name, attributes }) => name === 'a' && !attributes.href?.startsWith('#'));
  if (!next || leavesPage || labels.length < 2 || marked.length > 1) return [];
  const following: Element[] = [];
  for (let at: Element | undefined = next; at && following.length <= labels.length; at = siblings.beside(at, 1))
    following.push(at);
  const areAlike = (panels: Element[]) =>
    panels.length === labels.length &&
    panels.every((panel) => panel.name === panels[0]?.name && hasTag(panel, 'div section pre figure li'));
  const panels = [childElements(next), following].find(areAlike) ?? [];
  return marked.every((wrapper) => wrapper === panels[0]?.parent) ? panels : [];
}

function normalizeGroup(list: Element, page: ScannedPage): void {
  const labels = isPre(list) ? [] : findLabels(list, page);
  if (!labels[0]) return;
  // A label's own wrapper may be named like a panel.
  const isLabel = Set.prototype.has.bind(new Set(labels));
  const panels = findPanels(list, page).filter(
    (panel) => panel.name !== 'button' && !isLabel(panel) && !findAncestor(panel, (at) => isLabel(at) || isPre(at)),
  );
  let pairs = pairByName(labels, panels, page);
  const paired = pairs.filter((panel) => panel !== undefined);
  for (const panel of [...panels, ...paired]) annotate(panel, { shown: true });
  if (paired.length === 0 || new Set(paired).size < paired.length) pairs = pairByOrder(list, labels, panels, page);
  // An accordion in the roles of tabs already has each heading before its panel.
  if (pairs.some((panel) => panel && contains(list, panel)) && find(labels[0], isHeading)) return;

  const hasOpenPanel = pairs.some(hasContent);
  let first: Element | undefined;
  for (const [index, label] of labels.entries()) {
    const panel = pairs[index];
    // Many libraries fill a panel only on a click. Left in the bar, its label would seem to head the open one.
    if (hasOpenPanel && panel?.attributes.role === 'tabpanel' && panel.children.length === 0)
      setChildren(panel, [createElement('#comment', { text: UNLOADED })]);
    if (panel && hasContent(panel) && isShort(label)) {
      moveLabel(label, panel, page);
      first ??= panel;
    } else if (label.name !== 'li' && label.parent?.name !== 'li') pad(label);
  }
  // A parent that holds much else is a section of the page, not the widget.
  const root = first && findAncestor(list, (above) => contains(above, first), MAX_CLIMB);
  if (!root || root.children.length > MAX_NODES_PER_TAB * labels.length + MAX_OTHER_NODES) return;
  if (!hasTag(root, 'body main article') && !find(root, (child) => isHeading(child) || child.name === 'p', 1))
    annotate(root, { widget: 'tabs' });
}

/** Tabs made of CSS alone repeat a radio button, its label and its panel. */
function normalizeRadioTab(label: Element, page: ScannedPage): void {
  if (label.name !== 'label' || page.siblings.beside(label, -1)?.attributes.type !== 'radio') return;
  const panel = page.siblings.beside(label, 1);
  if (!panel || !label.parent || !hasTag(panel, 'div section pre') || panel.notes?.tabPanel) return;
  if (![label, panel, label.parent].some(({ attributes }) => /tab/i.test(attributes.class ?? ''))) return;
  moveLabel(label, panel, page);
  annotate(label.parent, { widget: 'tabs' });
}

export const tabs: Widget = (page) => {
  for (const label of page.find({ tags: 'label' })) normalizeRadioTab(label, page);
  // Custom elements keep their roles and their tab list in a shadow tree that the page may not have.
  const custom = page.parents.filter(isCustom);
  for (const element of custom) {
    const isTabByName = /-tab(?:-item)?$/.test(element.name);
    if (PANEL.test(element.name) || (isTabByName && element.attributes.label)) element.attributes.role ??= 'tabpanel';
    else if (isTabByName && isShort(element)) element.attributes.role ??= 'tab';
  }
  const hosts = custom.filter(isTab).flatMap(({ parent }) => (parent && !parent.attributes.role ? parent : []));
  // Inner lists first: a wrapper named "tabs" has no labels left once the real list has given up its own.
  const lists = inPageOrder([page.find(LISTS), [...new Set(hosts)]]).toReversed();
  for (const list of lists) if (isTabList(list)) normalizeGroup(list, page);
  for (const list of lists)
    if (!isTabList(list) && !find(list, isTabList, 4) && list.attributes.role !== 'presentation')
      normalizeGroup(list, page);
  for (const panel of [...page.find(PANELS), ...custom.filter((element) => isPanel(element, page))]) {
    if (isTaken(panel) || panel.notes?.tabPanel) continue;
    const [title] = valuesOf(annotate(panel, { shown: true }), TITLES);
    if (title && hasContent(panel)) labelPanel(panel, title, page);
  }
};

const versionsOf = (zone: Element) =>
  valuesOf(
    zone,
    Object.keys(zone.attributes).filter((key) => VERSIONS.test(key)),
  )[0]?.trim();

/** A page can hold the text of several versions, of which a script shows one. Unlabelled, they contradict each other. */
export const versionZones: Widget = (page) => {
  const zones = page
    .find({ keys: VERSIONS, searched: true })
    .filter((zone) => hasTag(zone, 'div section p li tr pre span') && hasText(zone) && versionsOf(zone));
  if (new Set(zones.map(versionsOf)).size < 2) return;
  for (const zone of zones) {
    const versions = versionsOf(zone) as string;
    const isRival = (other?: Element) => other?.name === zone.name && (versionsOf(other) ?? versions) !== versions;
    // Scripts note their own versions too, so any other name than a moniker needs another version beside it.
    const hasRival = isRival(page.siblings.beside(zone, 1)) || isRival(page.siblings.beside(zone, -1));
    if (!('data-moniker' in zone.attributes) && (!hasRival || shortText(zone, MAX_OPTION_CHARS))) continue;
    const label = `Applies to ${versions.split(/[\s,]+/).join(', ')}:`;
    if (hasTag(zone, 'span li p')) prepend(zone, supply(createPhrase('b', `${label} `), 'attribute'));
    else labelPanel(zone, label, page);
    // A quote shows where it ends.
    if (hasTag(zone, 'div section') && !find(zone, isHeading)) wrapChildren(zone, 'blockquote');
  }
};

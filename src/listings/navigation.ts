import MarkdownIt from 'markdown-it';
import { parsePage } from '../html/parse.js';
import { type Element, type Node, textOf } from '../tree/nodes.js';
import { queryActs, seemsToAct } from './actions.js';
import { roleOf } from './contents.js';
import { asTitle, type ListedPage, type ListingBuilder, placeInOutline } from './listing.js';

const MAX_CONTEXT_CHARS = 400;
const MAX_CAPTION_CHARS = 80;
const UNREAD = new Set(['script', 'style', 'svg', 'template']);
const LISTS = new Set(['ul', 'ol', 'dl']);
const ITEMS = new Set(['li', 'dt', 'tr']);
const BLOCKS = new Set(['p', 'div', 'section', 'article', 'nav', 'table', 'pre', 'dd', 'body', ...LISTS, ...ITEMS]);
const HEADING = /^h[1-6]$/;
const CAPTION_CLASS = /caption|part-title|(?:group|section|category|sidebar)[-_]*(?:title|heading|label)/;
/** These say where a link leads from here, and not what is there. */
const DIRECTION =
  /^\W*(?:next|prev|previous|up|home|back|(?:(?:back|go|return) to )?top(?: of [\w ]*(?:page|chapter))?|here|more|read more|link|index)?(?: page| chapter| topic)?\W*$/i;
const PAGER_CLASS = /(?:^|[\s_-])(?:breadcrumbs?|related|navheader|navfooter|footer|pagination|pager)(?:$|[\s_-])/i;
const CONTROLS = new Set(['header', 'footer', 'form', 'button']);
const CONTROL_CLASS =
  /(?:^|[\s_-])(?:btn|button|toolbar|(?:page|user|row)?actions?|(?:user|account|profile)[-_]?(?:menu|nav|tools|links|info)|personal)(?:$|[\s_-])/i;
const SWITCHER = /version|lang|locale|translat/i;
/** What tells a script to send a link with another method, or to ask first. */
const SCRIPTED = /^(?:data-(?:turbo-)?(?:method|confirm)|(?:data-)?hx-(?:post|put|patch|delete|confirm))$/;

interface Surroundings {
  /** The nearest block, whose words tell what a link in it is about. */
  block?: Element;
  /** The list item that the walk is in, and that one's own. */
  item?: Item;
  isInOutline?: boolean;
  isInPager?: boolean;
  isControl?: boolean;
  isInContent?: boolean;
  isInSwitcher?: boolean;
}

interface Item {
  element: Element;
  above?: Item;
  /** Where its first link leads. */
  page?: ListedPage;
  label?: string;
}

/** An element's words, without those of the lists within it. */
function ownText(element: Element): string {
  let text = '';
  function gather(node: Node): void {
    if (node.type === 'text') text += node.value.slice(0, 4 * MAX_CONTEXT_CHARS).replace(/\s+/g, ' ');
    else if (!LISTS.has(node.name) && !UNREAD.has(node.name)) {
      if (BLOCKS.has(node.name) || node.name === 'td') text += ' ';
      for (const child of node.children) if (text.length < MAX_CONTEXT_CHARS) gather(child);
    }
  }
  for (const child of element.children) if (text.length < MAX_CONTEXT_CHARS) gather(child);
  return text.slice(0, MAX_CONTEXT_CHARS).trim();
}

const labelOf = (item: Item) => (item.label ??= ownText(item.element));

function noteActions(page: ListedPage, { attributes }: Element, text: string, around: Surroundings): void {
  const url = new URL(page.url);
  const isScripted = Object.entries(attributes).some(([name, value = '']) =>
    name === 'onclick' ? /confirm\(/.test(value) : SCRIPTED.test(name) && value.toLowerCase() !== 'get',
  );
  const isUnfollowed = /\bnofollow\b/i.test(attributes.rel ?? '');
  page.acts = (page.acts ?? true) && (isScripted || (isUnfollowed && queryActs(url)));
  page.actsOnLogin ||= !isScripted && (isUnfollowed || seemsToAct(url, { text, ...around }));
}

/** Lists a page's links, each with its text, the words around it, and its place in the page's lists. */
export function listLinks(root: Element, pageUrl: string, listing: ListingBuilder) {
  const texts = new Set<string>();
  const self = listing.add(pageUrl);
  const recorded = new Set<string>();
  const contexts = new Map<Element, string>();
  const descriptions = new Map<Element, Element>();
  const chars = { all: 1, linked: 0 };
  let caption: string | undefined;

  function contextOf({ block, item }: Surroundings): string {
    if (!block) return '';
    const description = item && descriptions.get(item.element);
    const known = contexts.get(block) ?? `${ownText(block)} ${description ? ownText(description) : ''}`;
    contexts.set(block, known);
    // In a keyword index, an entry completes the one above it.
    return item?.above ? `${labelOf(item.above).slice(0, MAX_CAPTION_CHARS)} ${known}` : known;
  }

  function record(page: ListedPage, kind: 'name' | 'context', text: string) {
    if (!recorded.has(`${page.url} ${text}`)) listing.record(page, kind, text);
    recorded.add(`${page.url} ${text}`);
  }

  function addLink(link: Element, address: string, around: Surroundings) {
    const page = listing.add(address);
    const { title = '', rel, 'aria-label': label = '' } = link.attributes;
    const shown = textOf(link).replace(/\s+/g, ' ').trim();
    chars.linked += shown.length;
    texts.add(shown);
    if (around.isInSwitcher || link.attributes.hreflang) listing.edition(address);
    if (!page) return;
    // In a menu, "Top of chapter" is the link of the item above it, which has only the chapter's name.
    const outer = around.item?.above;
    const isOuter = outer && !outer.page && /^top of /i.test(shown) && DIRECTION.test(shown);
    const item = isOuter ? outer : around.item;
    const names = [isOuter ? labelOf(outer) : shown, title, label];
    const text = names.find((words) => !DIRECTION.test(words) || /^\P{ASCII}{2}/u.test(words)) ?? '';
    const isFirst = !item?.page;
    if (item) item.page ??= page;
    if (page === self) return;
    const isWhole = !/#(?!!?\/).|\?id=/.test(address.replace(/^[^#]*/, ''));
    noteActions(page, link, shown || title || label, around);
    // A link to a part of a page names that page in a menu, but not in a sentence.
    const opensItem = isOuter || !item || !/\p{L}{2}/u.test(labelOf(item).split(shown, 1)[0] ?? '');
    if (isWhole || (around.isInOutline && isFirst && opensItem)) page.title ??= asTitle(text);
    page.role ??= roleOf(address, isWhole ? shown || title || label : '', rel);
    const above = item?.above;
    if (around.isInOutline && !around.isInPager && isFirst && text)
      placeInOutline(page, above?.page, above ? (above.page ? undefined : labelOf(above)) : caption);
    record(page, 'name', text);
    if (link.name !== 'a' || around.isInPager) return;
    const context = `${contextOf(around)} ${title === text ? '' : title}`.trim();
    if (context !== text) record(page, 'context', context);
  }

  function visit(element: Element, outer: Surroundings, term?: Item): Item | undefined {
    const { name, attributes } = element;
    if (UNREAD.has(name)) return undefined;
    const around = { ...outer };
    const classes = attributes.class ?? '';
    if (BLOCKS.has(name)) around.block = element;
    if (name === 'footer' || PAGER_CLASS.test(classes)) around.isInPager = true;
    if (name === 'nav' || ITEMS.has(name)) around.isInOutline = true;
    if (name === 'nav') caption = undefined;
    if (name === 'main' || name === 'article') [around.isInContent, around.isControl] = [true, false];
    else if (name !== 'html' && name !== 'body') {
      const names = `${classes} ${attributes.id ?? ''} ${attributes['aria-label'] ?? ''}`;
      around.isControl ||= CONTROLS.has(name) || CONTROL_CLASS.test(names) || attributes.role === 'button';
      around.isInSwitcher ||= SWITCHER.test(names);
    }
    if (name === 'option' && around.isInSwitcher && attributes.value) listing.edition(attributes.value);
    if (name === 'link' && (attributes.hreflang || attributes.rel === 'canonical'))
      listing.edition(attributes.href ?? '');
    if (ITEMS.has(name)) around.item = { element, above: name === 'tr' ? undefined : (term ?? outer.item) };
    // A description, or a list beside its item, belongs to the item before it.
    else if (term && (name === 'dd' || LISTS.has(name))) around.item = term;
    if (HEADING.test(name) || CAPTION_CLASS.test(classes)) {
      const text = ownText(element).replace(/[\s¶#§:]+$/, '');
      if (text.length <= MAX_CAPTION_CHARS) caption = name === 'h1' ? undefined : text;
    }

    const isRelated = name === 'link' && /^(?:contents|index|next|prev|up)$/.test(attributes.rel ?? '');
    const isFramed = name === 'frame' || name === 'iframe';
    const address =
      name === 'a' || name === 'area' || isRelated ? attributes.href : isFramed ? attributes.src : undefined;
    if (address !== undefined && attributes.download === undefined) addLink(element, address.trim(), around);

    const children = element.children.filter((child) => {
      if (child.type === 'text') chars.all += child.value.trim().length;
      return child.type === 'element';
    }) as Element[];
    let last: Item | undefined;
    for (const [index, child] of children.entries()) {
      const next = children[index + 1];
      if (child.name === 'dt' && next?.name === 'dd') descriptions.set(child, next);
      // mdBook gives a chapter's sections an item of their own, with no words.
      const isWrapper = child.name === 'li' && last && child.children.length < 4 && ownText(child) === '';
      if (isWrapper) for (const inner of child.children) inner.type === 'element' && visit(inner, around, last);
      else last = visit(child, around, ITEMS.has(child.name) ? undefined : last) ?? last;
    }
    if (name === 'nav') caption = undefined;
    return name === 'li' || name === 'dt' ? around.item : undefined;
  }

  visit(root, {});
  return { texts, linkShare: chars.linked / chars.all };
}

/** Lists a Markdown text's links as a page's. `retarget` gives the page that an address means, or '' for none. */
export function listMarkdownLinks(
  text: string,
  url: string,
  listing: ListingBuilder,
  retarget = (address: string) => address,
) {
  // Lists are often indented further than Markdown allows.
  const html = new MarkdownIt({ html: true }).disable('code').render(text);
  function add(address: string) {
    const target = retarget(address);
    return target ? listing.add(target) : undefined;
  }
  return listLinks(parsePage(`<main>${html}`).root, url, { ...listing, add });
}

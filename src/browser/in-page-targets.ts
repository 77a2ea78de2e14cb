// biome-ignore-all lint/performance/useDomNodeTextContent: a heading is named by the text that is drawn.

/** Sent to the page as source text, like the functions of in-page.ts. */

import type { Heading } from '../document/types.js';
import type { DomElement, DomNode } from './in-page.js';

type Measurable = { getBoundingClientRect(): Record<'left' | 'top' | 'right' | 'bottom', number> };
declare const document: DomElement & {
  documentElement: DomElement;
  fonts: { status: string };
  getElementById(id: string): DomElement | null;
  getElementsByName(name: string): DomElement[];
  createRange(): Measurable & { selectNode(node: DomNode): void };
};
declare const window: { scrollX: number; scrollY: number; scrollTo(options: object): void };
declare function requestAnimationFrame(callback: () => void): void;
declare function getComputedStyle(element: DomElement): Record<string, string>;

/** In CSS pixels, from the top left of the page. */
export interface Area {
  x: number;
  y: number;
  width: number;
  height: number;
}

/** Finds what a screenshot is to show, uncovers it and measures it. Each choice gives how many things it found. */
export function createTargets(maxTargets: number) {
  const TITLES = 'h1, h2, h3, h4, h5, h6, figcaption, caption';
  const all = (selector: string, root: DomElement = document) => [...root.querySelectorAll(selector)];
  const force = (element: DomElement, name: string, value: string) =>
    element.style.setProperty(name, value, 'important');
  const isShown = (element: DomElement) => element.checkVisibility({ visibilityProperty: true });
  const levelOf = ({ localName }: DomElement) => Number(/^h(\d)$/.exec(localName)?.[1] ?? Infinity);
  const isElement = (node: DomNode): node is DomElement & Measurable => 'localName' in node;
  const ancestorsOf = ({ parentElement: parent }: DomNode): DomElement[] =>
    parent ? [parent, ...ancestorsOf(parent)] : [];
  let titles: DomElement[] = [];
  /** Each is a run of nodes. */
  let targets: DomNode[][] = [];

  /** The outermost nodes from one to another, or to the end of `root`. */
  function between(first: DomNode, end: DomNode | undefined, root: DomNode | null): DomNode[] {
    const after = (node: DomNode | null): DomNode | null =>
      !node || node === root ? null : (node.nextSibling ?? after(node.parentElement));
    const run: DomNode[] = [];
    for (let node: DomNode | null = first; node && node !== end; ) {
      if (!node.contains(end)) run.push(node);
      node = node.contains(end) ? (node.childNodes[0] ?? null) : after(node);
    }
    return run;
  }

  /** A heading brings its section, a caption its figure, a term its description, and an empty anchor what follows. */
  function wholeOf(element: DomElement): DomNode[] {
    const title = element.closest(`${TITLES}, dt`);
    if (!title) {
      const isAnchor = isShown(element) && !element.childNodes[0] && /^(?:a|span)$/.test(element.localName);
      const named = isAnchor && (element.nextElementSibling ?? element.parentElement);
      return named ? wholeOf(named) : [element];
    }
    if (title.localName.endsWith('caption')) return [title.parentElement ?? title];
    const isTerm = title.localName === 'dt';
    const root = title.closest(isTerm ? 'dl' : 'section, article, main, body');
    const rivals = all(isTerm ? ':scope > dd + dt, :scope > div > dt' : TITLES, root ?? document);
    const later = new Set(between(title, undefined, root).slice(1));
    const isEnd = (rival: DomElement) =>
      levelOf(rival) <= levelOf(title) &&
      isShown(rival) &&
      [rival, ...ancestorsOf(rival)].some((node) => later.has(node));
    return between(title, rivals.find(isEnd), root);
  }

  /** Opens what scrolls around and within the targets, and moves aside what floats over them. */
  function uncover(firsts: DomElement[]): void {
    const holders = new Set(firsts.flatMap((first) => [first, ...ancestorsOf(first)]));
    const parts = targets.flat().flatMap((node) => (isElement(node) ? [node, ...all('*', node)] : []));
    for (const element of all('*')) {
      const { position, contentVisibility } = getComputedStyle(element);
      const holds = holders.has(element);
      if (position === 'sticky') force(element, 'position', 'static');
      if (position === 'fixed') force(element, holds ? 'position' : 'display', holds ? 'absolute' : 'none');
      if (contentVisibility === 'auto') force(element, 'content-visibility', 'visible');
    }
    // From the inside out, since a box that grows overflows the one around it.
    for (const element of [...parts.reverse(), ...holders]) {
      if (element.localName === 'img') element.setAttribute('loading', 'eager');
      const { overflow = '' } = getComputedStyle(element);
      if (holders.has(element) ? overflow === 'visible' : !/auto|scroll/.test(overflow)) continue;
      const { scrollWidth, scrollHeight, clientWidth, clientHeight } = element;
      if (scrollWidth <= clientWidth && scrollHeight <= clientHeight) continue;
      force(element, 'overflow', 'visible');
      force(element, 'min-height', `${scrollHeight}px`);
    }
  }

  function choose(elements: DomElement[], extend = (element: DomElement): DomNode[] => [element]): number {
    for (const fold of elements.flatMap(ancestorsOf)) if (fold.localName === 'details') fold.setAttribute('open', '');
    const shown = elements.filter(isShown);
    const firsts = shown.slice(0, maxTargets);
    targets = firsts.map(extend);
    if (firsts.length > 0) uncover(firsts);
    return shown.length;
  }

  /** With what overflows it. Text, and an element with no box of its own, are measured by what they draw. */
  function boxOf(node: DomNode) {
    if (isElement(node)) {
      const { left, top, right, bottom } = node.getBoundingClientRect();
      const [across = 0, down = 0] =
        getComputedStyle(node).overflow === 'visible' ? [node.scrollWidth, node.scrollHeight] : [];
      if (bottom > top)
        return { left, top, right: Math.max(right, left + across), bottom: Math.max(bottom, top + down) };
    }
    const range = document.createRange();
    range.selectNode(node);
    return range.getBoundingClientRect();
  }

  return {
    hide(selector: string): void {
      for (const element of all(selector)) force(element, 'display', 'none');
    },
    /** Those of the main content. Each one's `offset` is its number. */
    listTitles(): Heading[] {
      titles = all(TITLES, all('main, [role=main]')[0]).filter(isShown);
      return titles.map((title, offset) => {
        const text = (title.innerText ?? '').replace(/\s+/g, ' ').replace(/^ |[ ¶#§\u200b]+$/g, '');
        return { text, level: Math.min(levelOf(title), 6), ids: [], offset };
      });
    },
    chooseTitle: (index: number) => choose(titles.slice(index, index + 1), wholeOf),
    chooseId: (id: string) =>
      choose([document.getElementById(id) ?? document.getElementsByName(id)[0] ?? []].flat(), wholeOf),
    chooseMatches: (selector: string) =>
      choose(all(selector).filter((match) => !match.parentElement?.closest(selector))),
    measure: (): Area[] =>
      targets.map((run) => {
        let [x, y, right, bottom] = [Infinity, Infinity, -Infinity, -Infinity];
        for (const box of run.map(boxOf).filter(({ top, bottom, right }) => bottom > top && right > 0)) {
          [x, y] = [Math.min(x, box.left), Math.min(y, box.top)];
          [right, bottom] = [Math.max(right, box.right), Math.max(bottom, box.bottom)];
        }
        return { x: x + window.scrollX, y: y + window.scrollY, width: right - x, height: bottom - y };
      }),
    pageSize: () => ({ width: document.documentElement.scrollWidth, height: document.documentElement.scrollHeight }),
    /** Resolves once the page's scripts have seen what came into view. */
    scrollTo(top: number): Promise<void> {
      window.scrollTo({ left: 0, top, behavior: 'instant' });
      return new Promise((resolve) => requestAnimationFrame(() => requestAnimationFrame(resolve)));
    },
    isLoaded: () =>
      document.fonts.status === 'loaded' && all('img:not([loading=lazy])').every(({ complete }) => complete),
  };
}

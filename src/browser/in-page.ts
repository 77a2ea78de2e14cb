// biome-ignore-all lint/performance/useDomNodeTextContent: only the text that is drawn shows a page's progress.

/** Functions that are sent to the page as source text, so each must use nothing from outside itself. */

// The DOM's own types would be global to the whole package, so the little that is used is declared here.
export interface DomNode {
  nodeType: number;
  nodeValue: string | null;
  childNodes: DomNode[];
  parentElement: DomElement | null;
  nextSibling: DomNode | null;
  contains(other: DomNode | undefined): boolean;
}
interface DomRoot extends DomNode {
  children: DomElement[];
  querySelectorAll(selector: string): DomElement[];
}
export interface DomElement extends DomRoot, Record<`${'scroll' | 'client'}${'Width' | 'Height'}`, number> {
  localName: string;
  id: string;
  attributes: { name: string; value: string }[];
  style: { setProperty(name: string, value: string, priority: string): void };
  shadowRoot: DomRoot | null;
  previousElementSibling: DomElement | null;
  nextElementSibling: DomElement | null;
  innerText?: string;
  checked?: boolean;
  complete?: boolean;
  checkVisibility(options?: object): boolean;
  getAttribute(name: string): string | null;
  setAttribute(name: string, value: string): void;
  matches(selector: string): boolean;
  closest(selector: string): DomElement | null;
}
declare const document: DomRoot & { documentElement: DomElement; body?: DomElement; readyState: string; URL: string };
declare const window: {
  setTimeout(task: unknown, delay?: number, ...rest: unknown[]): number;
  clearTimeout(id: number): void;
  pagewellTimers?: Set<number>;
};
declare function getComputedStyle(element: DomElement): Record<string, string>;

/** Keeps the short timers that the page waits on. One set by another's callback is a loop, and does not count. */
export function watchTimers(maxDelayMs: number): void {
  /** A timer this short only yields to the browser. */
  const YIELD_MS = 50;
  const { setTimeout, clearTimeout } = window;
  const pending = new Set<number>();
  let inTimer = false;
  Object.defineProperty(window, 'pagewellTimers', { value: pending });
  window.setTimeout = (task, delay = 0, ...rest) => {
    if (typeof task !== 'function') return setTimeout(task, delay, ...rest);
    const id = setTimeout(() => {
      pending.delete(id);
      inTimer = delay > YIELD_MS;
      try {
        task.apply(window, rest);
      } finally {
        inTimer = false;
      }
    }, delay);
    if (!inTimer && delay > YIELD_MS && delay <= maxDelayMs) pending.add(id);
    return id;
  };
  window.clearTimeout = (id) => {
    pending.delete(id);
    clearTimeout(id);
  };
}

export function measureProgress(withPictures: boolean) {
  /** A page that is only a picture is not empty. */
  const CHARS_PER_PICTURE = 200;
  const SEARCHED_CHARS = 5000;
  const SHORT_LINE = /^.{1,60}$/gm;
  const texts = [document.body?.innerText ?? ''];
  const roots: DomRoot[] = [document];
  for (const root of roots) {
    for (const { shadowRoot } of root.querySelectorAll('*')) {
      if (!shadowRoot) continue;
      roots.push(shadowRoot);
      for (const child of shadowRoot.children) if (child.localName !== 'style') texts.push(child.innerText ?? '');
    }
  }
  const text = texts.join('\n').trim();
  const spinners = [...document.querySelectorAll('[aria-busy=true], [class*=spinner i], [class*=skeleton i]')];
  const pictures = withPictures ? document.querySelectorAll('img, canvas, svg').length : 0;
  return {
    chars: text.length + pictures * CHARS_PER_PICTURE,
    /** A "Loading…" would be among them. */
    shortLines: text.slice(0, SEARCHED_CHARS).match(SHORT_LINE) ?? [],
    isBusy: document.readyState !== 'complete' || spinners.some((spinner) => spinner.checkVisibility()),
    hasTimers: Boolean(window.pagewellTimers?.size),
  };
}

/** The page as a reader sees it, as HTML. `html` is absent if it would pass `maxChars`. */
export function serializePage(maxChars: number): { url: string; html?: string } {
  const VOID = /^(?:area|base|br|col|embed|hr|img|input|link|meta|source|track|wbr)$/;
  const DROPPED =
    'style, noscript, template, noembed, noframes, script:not([type="application/ld+json"], [type^="math/"])';
  const NEVER_DRAWN = 'head, head *, script, title, meta, input, option, source, svg *, math, math *';
  const OVERLAY = 'nav, dialog, [role=dialog], [role=menu], [role=listbox], [role=tooltip]';
  const PANEL_CLASS = /(?:^|[\s_-])(?:tab(?:s|bed)?[-_]*(?:pane|content|item|block)|tab(?:\s|$)|collaps|accordion)/i;
  const TOGGLE = '[role=tab], [aria-expanded=false]:not([aria-haspopup])';
  const PANEL = '[role=tabpanel], [hidden=until-found], :is(.tab-content, .tabbed-content, .vp-code-group .blocks) > *';
  /** One more than the parser takes, so that it gives its own error. */
  const MAX_DEPTH = 513;

  const toggled = new Set<string>();
  let html = '<!doctype html>';
  const escaped = (text: string) => text.replace(/[&<>"]/g, (mark) => `&#${mark.charCodeAt(0)};`);

  function noteToggles(root: DomRoot): void {
    for (const toggle of root.querySelectorAll(TOGGLE)) {
      for (const id of toggle.getAttribute('aria-controls')?.split(/\s+/) ?? []) if (id) toggled.add(id);
    }
  }

  /** Hidden content that one click shows, or the source of a formula that is drawn another way. */
  function isFoldedAway(element: DomElement): boolean {
    const before = element.previousElementSibling;
    const followsToggle = before?.matches(`${TOGGLE}, :has(> :is(${TOGGLE}))`) || toggled.has(element.id);
    const isPanel = element.matches(`${PANEL}, :has(> math)`) || PANEL_CLASS.test(element.getAttribute('class') ?? '');
    return (followsToggle || isPanel) && !element.closest(OVERLAY);
  }

  /** What is written is shown, so the attributes that would tell later stages otherwise are left out. */
  function openTag(element: DomElement): string {
    let tag = `<${element.localName}${element.checked ? ' checked' : ''}`;
    for (const { name, value } of element.attributes) {
      if (name === 'hidden' || name === 'checked' || /[\s"'<>/=]/.test(name)) continue;
      const shown = name === 'style' ? value.replace(/display:\s*none|visibility:\s*hidden/gi, '') : value;
      tag += ` ${name}="${escaped(shown)}"`;
    }
    // The parser drops the first newline of a pre.
    return `${tag}>${element.localName === 'pre' ? '\n' : ''}`;
  }

  function writeElement(element: DomElement, depth: number, inFolded: boolean): void {
    if (html.length > maxChars || depth > MAX_DEPTH || element.matches(DROPPED)) return;
    const { localName, shadowRoot } = element;
    const { display, visibility, fontSize } = getComputedStyle(element);
    const isInvisible = visibility !== 'visible' && !inFolded;
    const isExempt = element.matches(NEVER_DRAWN);
    const isFolded = (display === 'none' || isInvisible) && !isExempt && isFoldedAway(element);
    if (display === 'none' && !isExempt && !isFolded) return;
    // A child can be visible inside an invisible parent, so only the text goes.
    const showsText = isExempt || isFolded || (!isInvisible && fontSize !== '0px');

    const writeChildren = (parent: DomNode) => {
      for (const child of parent.childNodes) {
        const text = child.nodeType === 3 && showsText ? (child.nodeValue ?? '') : '';
        if (child.nodeType === 1) writeElement(child as DomElement, depth + 1, inFolded || isFolded);
        else if (text) html += localName === 'script' ? text.replace(/<(?=\/script|!--)/gi, '\\u003c') : escaped(text);
      }
    };
    const isVoid = VOID.test(localName);
    if (showsText || !isVoid) html += openTag(element);
    if (isVoid) return;
    if (shadowRoot) {
      noteToggles(shadowRoot);
      html += '<template shadowrootmode="open">';
      writeChildren(shadowRoot);
      html += '</template>';
    }
    writeChildren(element);
    html += `</${localName}>`;
  }

  noteToggles(document);
  writeElement(document.documentElement, 0, false);
  return { url: document.URL, html: html.length > maxChars ? undefined : html };
}

import { byId, create, fill } from './dom.js';
import type { ParsedMarkdown } from './markdown.js';
import { ID_PREFIX, sanitize } from './sanitize.js';

const LINE_HEIGHT_PX = 24;

/** The exact text, in pieces that can be scrolled to. */
function sourceOf({ text, blockLines }: ParsedMarkdown): HTMLElement {
  const lines = text.split(/(?<=\n)/);
  const starts = [...new Set([0, ...blockLines])];
  const source = create('pre', { className: 'source' });
  fill(
    source,
    starts.map((start, index) => {
      const piece = create('span', {}, lines.slice(start, starts[index + 1]).join(''));
      piece.dataset.line = String(start);
      return piece;
    }),
  );
  return source;
}

function renderedOf(markdown: ParsedMarkdown, base: string): HTMLElement {
  const fragment = sanitize(markdown.unsafeHtml(), base);
  for (const table of fragment.querySelectorAll('table')) {
    const scroller = create('div', { className: 'table' });
    table.replaceWith(scroller);
    scroller.append(table);
  }
  return create('article', { className: 'prose', dir: 'auto' }, fragment);
}

const lineOf = (block: HTMLElement | undefined) => Number(block?.dataset.line ?? 0);
const letters = (text: string) => text.toLowerCase().replace(/[^\p{L}\p{N}]/gu, '');

/** Shows Markdown, rendered or as source, and moves through either by line. */
export function createViewer() {
  const content = byId('content', HTMLElement);
  let blocks: HTMLElement[] = [];
  let pageUrl = '';

  function goTo(target: HTMLElement): void {
    target.tabIndex = -1;
    target.focus({ preventScroll: true });
    target.scrollIntoView();
  }

  // Only what overflows is a stop for the Tab key: a manual has hundreds of code blocks.
  function markScrollers(): void {
    const boxes = [...content.querySelectorAll<HTMLElement>('.prose pre, .table')];
    for (const box of boxes.filter(({ scrollWidth, clientWidth }) => scrollWidth > clientWidth)) box.tabIndex = 0;
  }
  new ResizeObserver(markScrollers).observe(content);

  // A link to a footnote or a heading of this same document stays here.
  content.addEventListener('click', (event) => {
    const link = event.target instanceof Element ? event.target.closest('a') : null;
    if (!link?.hash || link.href.split('#')[0] !== pageUrl || event.ctrlKey || event.metaKey) return;
    // Unlike decodeURIComponent, this takes a stray percent sign.
    const name = new URLSearchParams(`name=${link.hash.slice(1)}`).get('name') ?? '';
    const target =
      document.getElementById(ID_PREFIX + name) ??
      blocks.find(({ tagName, textContent }) => /^H\d$/.test(tagName) && letters(textContent) === letters(name));
    if (!target) return;
    event.preventDefault();
    goTo(target);
  });

  const blockAt = (line: number) => blocks.findLast((block) => lineOf(block) <= line);

  return {
    content,
    show(markdown: ParsedMarkdown, base: string, asSource: boolean): void {
      pageUrl = base.split('#')[0] ?? base;
      content.replaceChildren(asSource ? sourceOf(markdown) : renderedOf(markdown, base));
      blocks = [...content.querySelectorAll<HTMLElement>('[data-line]')];
      markScrollers();
    },
    goToLine: (line: number) => goTo(blockAt(line) ?? content),
    scrollToLine: (line: number) => blockAt(line)?.scrollIntoView(),
    /** The line of the block just under the toolbar, or 0 while the top of the content is in view. */
    topLine(): number {
      const top = Math.max(byId('toolbar', HTMLElement).getBoundingClientRect().bottom, 0);
      if (content.getBoundingClientRect().top >= top) return 0;
      const edge = top + LINE_HEIGHT_PX;
      let [low, high] = [0, blocks.length];
      while (low < high) {
        const middle = (low + high) >> 1;
        if ((blocks[middle]?.getBoundingClientRect().top ?? 0) <= edge) low = middle + 1;
        else high = middle;
      }
      return lineOf(blocks[low - 1]);
    },
  };
}

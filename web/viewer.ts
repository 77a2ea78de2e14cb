import { byId, create, fill } from './dom.js';
import type { Lines, ParsedMarkdown } from './markdown.js';
import { renderedOf, typesetFormulas } from './rendered.js';

/** The gap between the toolbar and the line that counts as being read. */
const READING_GAP_PX = 16;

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

const topOf = (shown: Element | Range) => shown.getBoundingClientRect().top;

/** Shows Markdown, rendered or as source, and moves through either by line. A fraction is a place within a line. */
export function createViewer() {
  const content = byId('content', HTMLElement);
  const readingEdge = () => byId('toolbar', HTMLElement).offsetHeight + READING_GAP_PX;
  let blocks: HTMLElement[] = [];
  let lineCount = 0;

  const lineOf = (index: number) => Number(blocks[index]?.dataset.line ?? lineCount);
  const indexAt = (line: number) => blocks.findLastIndex((_, index) => lineOf(index) <= line);

  /** A block's extent up to the next one, in pixels and in lines. */
  function extentOf(index: number) {
    const [block = content, next] = [blocks[index], blocks[index + 1]];
    const top = topOf(block);
    // Neither line of a fence is drawn, and in a file of thousands of lines the place must still be exact.
    if (block.matches('pre > code')) {
      const lines = Math.max(block.textContent.split('\n').length - 1, 1);
      return { top, height: Math.max(block.offsetHeight, 1), line: lineOf(index) + 1, lines };
    }
    const height = Math.max((next ? topOf(next) : content.getBoundingClientRect().bottom) - top, 1);
    return { top, height, line: lineOf(index), lines: Math.max(lineOf(index + 1) - lineOf(index), 1) };
  }

  function focus(target: HTMLElement): void {
    if (target.tabIndex < 0) target.tabIndex = -1;
    target.focus({ preventScroll: true });
  }

  function goTo(target: HTMLElement): void {
    focus(target);
    scrollBy({ top: topOf(target) - readingEdge() });
  }

  /** Where a line starts: exactly in code and in the source, and else with the first block from it on. */
  function startOf(line: number, column = 0): [Node, number] {
    const index = indexAt(line);
    const block = blocks[index];
    if (block?.firstChild instanceof Text && block.matches('pre > *')) {
      const lines = block.firstChild.data.split(/(?<=\n)/);
      // A fence's own line is not drawn.
      const count = Math.max(line - lineOf(index) - (block.matches('code') ? 1 : 0), 0);
      return [block.firstChild, Math.min(lines.slice(0, count).join('').length + column, block.firstChild.length)];
    }
    const next = lineOf(index) === line ? block : blocks[index + 1];
    return next ? [next, 0] : [content, content.childNodes.length];
  }

  // The browser takes what lies under the toolbar to be in view.
  content.addEventListener('focusin', ({ target }) => {
    if (!(target instanceof HTMLElement) || target.tabIndex < 0 || !target.matches(':focus-visible')) return;
    if (topOf(target) < readingEdge()) scrollBy({ top: topOf(target) - readingEdge() });
  });

  // Only what overflows is a stop for the Tab key: a manual has hundreds of code blocks.
  function markScrollers(): void {
    const boxes = [...content.querySelectorAll<HTMLElement>('.prose pre, .table, .display')];
    for (const box of boxes.filter(({ scrollWidth, clientWidth }) => scrollWidth > clientWidth)) box.tabIndex = 0;
  }
  new ResizeObserver(markScrollers).observe(content);

  return {
    content,
    goTo,
    /** Resolves once its formulas are typeset, to whether it has any. */
    show(markdown: ParsedMarkdown, base: string, asSource: boolean): Promise<boolean> {
      content.replaceChildren(asSource ? sourceOf(markdown) : renderedOf(markdown, base, goTo));
      blocks = [...content.querySelectorAll<HTMLElement>('[data-line]')];
      lineCount = markdown.text.split('\n').length;
      markScrollers();
      return typesetFormulas(content).finally(markScrollers);
    },
    rangeOf({ first, last, columns }: Lines): Range {
      const range = new Range();
      // A passage can start within a paragraph.
      const block = blocks[indexAt(first)];
      if (block && !block.matches('pre > *')) range.setStart(block, 0);
      else range.setStart(...startOf(first, columns?.[0]));
      range.setEnd(...(columns ? startOf(last, columns[1]) : startOf(last + 1)));
      return range;
    },
    /** Brings a match to the middle of the screen, unless it is well in view. */
    reveal(range: Range): void {
      const scroller = range.startContainer.parentElement?.closest('.prose pre, .table, .display');
      for (let fold = range.startContainer.parentElement; fold; fold = fold.parentElement)
        if (fold instanceof HTMLDetailsElement) fold.open = true;
      const { top, bottom, left } = range.getBoundingClientRect();
      scroller?.scrollBy({ left: left - scroller.getBoundingClientRect().left - scroller.clientWidth / 2 });
      if (top < readingEdge() || bottom > innerHeight - READING_GAP_PX) scrollBy({ top: top - innerHeight / 2 });
    },
    /** Scrolls a passage to the top, with a heading just above it, or in one taller than the screen, as far as its first match. */
    openAt(passage: Range, match?: Range): void {
      const { startContainer: block } = passage;
      const heading = block instanceof Element && block.previousElementSibling?.closest('h1, h2, h3, h4, h5, h6');
      scrollBy({ top: topOf(heading || passage) - readingEdge() });
      if (match && match.getBoundingClientRect().bottom > innerHeight)
        scrollBy({ top: topOf(match) - innerHeight / 2 });
    },
    focusLine: (line: number) => focus(blocks[indexAt(line)] ?? content),
    scrollToLine(wanted: number): void {
      const index = indexAt(wanted);
      // At the first block, the notices above it stay in view.
      if (wanted <= lineOf(0) || index < 0) {
        scrollTo({ top: Math.min(scrollY, byId('sheet', HTMLElement).offsetTop) });
        return;
      }
      const { top, height, line, lines } = extentOf(index);
      scrollBy({ top: top + (height * (wanted - line)) / lines - readingEdge() });
    },
    /** The line just under the toolbar, or 0 while the top of the content is in view. */
    topLine(): number {
      // One pixel more, as scrolling rounds.
      const edge = readingEdge() + 1;
      let [low, high] = [0, blocks.length];
      while (low < high) {
        const middle = (low + high) >> 1;
        if (topOf(blocks[middle] ?? content) <= edge) low = middle + 1;
        else high = middle;
      }
      if (low === 0) return 0;
      const { top, height, line, lines } = extentOf(low - 1);
      return line + (lines * Math.max(edge - 1 - top, 0)) / height;
    },
  };
}

export type Viewer = ReturnType<typeof createViewer>;

import { byId, create, fill } from './dom.js';
import type { Heading, Lines } from './markdown.js';

/** Where the outline stands beside the document. It matches styles/layout.css. */
const WIDE = '(min-width: 60rem)';

export function createOutline(onChoose: (to: number | Lines) => void) {
  const sidebar = byId('sidebar', HTMLElement);
  const outline = byId('outline', HTMLDetailsElement);
  const list = byId('outline-list', HTMLOListElement);
  let entries: { line: number; button: HTMLButtonElement }[] = [];

  const wide = matchMedia(WIDE);
  const foldIfNarrow = () => outline.toggleAttribute('open', wide.matches);
  wide.addEventListener('change', foldIfNarrow);
  foldIfNarrow();

  function choose(to: number | Lines): void {
    foldIfNarrow();
    onChoose(to);
  }

  // The list is one stop for the Tab key, however long it is. The arrow keys move within it.
  function makeTabStop(button: HTMLButtonElement | undefined): void {
    if (!button) return;
    list.querySelector('[tabindex="0"]')?.setAttribute('tabindex', '-1');
    button.tabIndex = 0;
  }
  list.addEventListener('keydown', (event) => {
    const at = entries.findIndex(({ button }) => button === event.target);
    const next = { ArrowDown: at + 1, ArrowUp: at - 1, Home: 0, End: entries.length - 1 }[event.key];
    if (next === undefined) return;
    event.preventDefault();
    makeTabStop(entries[next]?.button);
    entries[next]?.button.focus();
  });

  return {
    show(headings: Heading[]): void {
      const openLevels: number[] = [];
      entries = headings.map(({ text, level, line, lines }) => {
        while ((openLevels.at(-1) ?? 0) >= level) openLevels.pop();
        const button = create('button', { type: 'button', tabIndex: -1, onclick: () => choose(lines ?? line) }, text);
        button.style.setProperty('--depth', String(openLevels.push(level) - 1));
        return { line, button };
      });
      fill(
        list,
        entries.map(({ button }) => create('li', {}, button)),
      );
      makeTabStop(entries[0]?.button);
      outline.hidden = entries.length === 0;
    },
    /** Marks the heading under which this line stands. */
    follow(line: number): void {
      // In minified text all entries share a line, which marks none.
      const above = entries.filter((entry) => entry.line <= line);
      const button = above.at(-1)?.line === above.at(-2)?.line ? undefined : above.at(-1)?.button;
      const marked = list.querySelector('[aria-current]');
      if (button === marked) return;
      marked?.removeAttribute('aria-current');
      button?.setAttribute('aria-current', 'location');
      makeTabStop(button);
      if (above.length === 0) sidebar.scrollTop = 0;
      else if (wide.matches && sidebar.getBoundingClientRect().top <= 0) button?.scrollIntoView({ block: 'nearest' });
    },
  };
}

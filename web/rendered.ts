import { create } from './dom.js';
import type { ParsedMarkdown } from './markdown.js';
import { loadModule } from './modules.js';
import { ID_PREFIX, sanitize } from './sanitize.js';

const SAMPLE_BLOCKS = 200;
/** A line this long is minified, and cannot be read by scrolling sideways. */
const ENDLESS_LINE = /^.{1000}/m;
const RIGHT_TO_LEFT = /[\p{sc=Arabic}\p{sc=Hebrew}\p{sc=Syriac}\p{sc=Thaana}\p{sc=Nko}]/gu;

/** By most of the prose: `dir="auto"` would follow the first letter, which is often a Latin name. */
function directionOf(root: ParentNode): string {
  const blocks = [...root.querySelectorAll('h1, h2, p, li')].slice(0, SAMPLE_BLOCKS);
  const prose = blocks.flatMap((block) => [...block.childNodes].filter((node) => node instanceof Text));
  const text = prose.map(({ data }) => data).join('');
  return (text.match(RIGHT_TO_LEFT)?.length ?? 0) * 2 > (text.match(/\p{L}/gu)?.length ?? 0) ? 'rtl' : 'ltr';
}

function addWaysBack(root: DocumentFragment, goTo: (target: HTMLElement) => void): void {
  const citations = Map.groupBy(root.querySelectorAll<HTMLElement>('a[data-note]'), ({ dataset }) => dataset.note);
  for (const [label, links] of citations) {
    const note = root.getElementById(`${ID_PREFIX}note-${label}`)?.lastElementChild;
    const end = note?.lastElementChild instanceof HTMLParagraphElement ? note.lastElementChild : note;
    links.forEach((link, index) => {
      const number = links.length > 1 ? ` ${index + 1}` : '';
      const ariaLabel = `Back to the text${number}`;
      end?.append(
        create('button', { type: 'button', className: 'way-back', ariaLabel, onclick: () => goTo(link) }, `↩${number}`),
      );
    });
  }
}

/** The document as safe nodes. Controls are added after sanitising, so none is a stranger's. */
export function renderedOf(markdown: ParsedMarkdown, base: string, goTo: (target: HTMLElement) => void): HTMLElement {
  const fragment = sanitize(markdown.unsafeHtml(), base);
  for (const table of fragment.querySelectorAll('table')) {
    const scroller = create('div', { className: 'table' });
    table.replaceWith(scroller);
    scroller.append(table);
  }
  for (const code of fragment.querySelectorAll('pre'))
    code.classList.toggle('wrapped', ENDLESS_LINE.test(code.textContent));
  // Markdown has no table without a header, so one that had none gets an empty one.
  for (const head of fragment.querySelectorAll('thead')) if (!head.querySelector('th:not(:empty)')) head.remove();
  for (const item of fragment.querySelectorAll<HTMLElement>('li[data-task]')) {
    const checked = item.dataset.task === 'x';
    const box = create('input', { type: 'checkbox', checked, disabled: true, ariaLabel: checked ? 'Done' : 'To do' });
    (item.querySelector(':scope > p:first-child') ?? item).prepend(box);
  }
  for (const alert of fragment.querySelectorAll<HTMLElement>('blockquote[data-alert]')) {
    alert.prepend(create('p', {}, alert.dataset.alert?.replace(/^./, (first) => first.toUpperCase()) ?? ''));
  }
  addWaysBack(fragment, goTo);
  return create('article', { className: 'prose', dir: directionOf(fragment) }, fragment);
}

/** Loads the typesetter only for a document that has formulas, and resolves to whether it has. */
export async function typesetFormulas(root: ParentNode): Promise<boolean> {
  const formulas = root.querySelectorAll<HTMLElement>('code[data-math]');
  if (formulas.length > 0) formulas.forEach((await loadModule('math')).typeset);
  return formulas.length > 0;
}

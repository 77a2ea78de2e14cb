import type { ReadResult } from '../src/reader/results.js';
import { showAbout } from './about.js';
import { announce, byId, create } from './dom.js';
import { copy, download } from './export.js';
import { lineAt, type ParsedMarkdown, parseMarkdown } from './markdown.js';
import { createOutline } from './outline.js';
import { loadImages, waitingImages } from './sanitize.js';
import { createViewer } from './viewer.js';

const PASSAGE_LABEL = /^§ (.*) \((\d+)-\d+\)$/s;

interface Reading {
  result: ReadResult;
  markdown: ParsedMarkdown;
}

const counted = (count: number, noun: string) => `${count} ${noun}${count === 1 ? '' : 's'}`;
const offer = (text: string, label: string, onclick: () => void) =>
  create('li', {}, create('span', {}, text), create('button', { type: 'button', onclick }, label));

/** The document on show, or in its place the passages that a query found in it. */
export function createResultPane(onWholePage: () => void) {
  const pane = byId('result', HTMLElement);
  const query = byId('query', HTMLInputElement);
  const asSource = byId('view-source', HTMLInputElement);
  const copyButton = byId('copy', HTMLButtonElement);
  const toTop = byId('to-top', HTMLButtonElement);
  const viewer = createViewer();
  const outline = createOutline(goToLine);
  let page: Reading | undefined;
  let answer: Reading | undefined;
  let imagesWanted = false;

  function dropAnswer(): void {
    if (!answer) return;
    answer = undefined;
    query.value = '';
    draw();
  }

  function goToLine(line: number): void {
    dropAnswer();
    viewer.goToLine(line);
  }

  /** Makes each passage's label lead to its place in the document. */
  function linkPassages({ result, markdown }: Reading): void {
    const shift = result.section ? markdown.bodyOffset - result.section.start : 0;
    for (const label of viewer.content.querySelectorAll('.prose > p > strong:only-child')) {
      const [, path = '', start] = PASSAGE_LABEL.exec(label.textContent) ?? [];
      if (!start) continue;
      const onclick = () => goToLine(lineAt(markdown.text, Number(start) + shift));
      label.replaceWith(
        create('button', { type: 'button', className: 'passage', title: 'Show in the document', onclick }, path),
      );
    }
  }

  function showNotices({ warnings, passages, section }: ReadResult): void {
    const notices = warnings.map((warning) => create('li', { className: 'warning' }, warning));
    const images = waitingImages(viewer.content).length;
    if (passages) {
      notices.push(
        offer(`${counted(passages.length, 'passage')}, best first.`, 'Show the document', () => goToLine(0)),
      );
    }
    if (section) notices.push(offer(`Only the section “${section.heading}”.`, 'Read the whole page', onWholePage));
    if (images) {
      const text = `${counted(images, 'image')} not loaded, as that would show other sites your address.`;
      const notice = offer(text, 'Load images', () => {
        imagesWanted = true;
        loadImages(viewer.content);
        notice.remove();
        viewer.content.focus({ preventScroll: true });
      });
      notices.push(notice);
    }
    byId('notices', HTMLElement).replaceChildren(...notices);
  }

  function draw(): void {
    if (!page) return;
    const { result, markdown } = answer ?? page;
    viewer.show(markdown, result.finalUrl, asSource.checked);
    if (imagesWanted) loadImages(viewer.content);
    if (answer) linkPassages(page);
    showNotices(result);
    copyButton.onclick = () => copy(markdown.text, copyButton);
    byId('download', HTMLButtonElement).onclick = () => download(markdown.text, result.title);
    followScroll();
  }

  function followScroll(): void {
    outline.follow(answer ? -1 : viewer.topLine());
    toTop.hidden = scrollY < innerHeight;
  }

  addEventListener('scroll', followScroll);
  toTop.onclick = () => {
    viewer.content.focus({ preventScroll: true });
    scrollTo({ top: 0 });
  };
  byId('views', HTMLElement).addEventListener('change', () => {
    const line = viewer.topLine();
    draw();
    if (line) viewer.scrollToLine(line);
  });

  return {
    dropAnswer,
    hide(): void {
      pane.hidden = true;
      document.title = 'Pagewell';
    },
    showPage(result: ReadResult): void {
      imagesWanted &&= page?.result.finalUrl === result.finalUrl;
      page = { result, markdown: parseMarkdown(result.markdown) };
      answer = undefined;
      pane.hidden = false;
      showAbout(result);
      outline.show(page.markdown.headings);
      draw();
      announce(`Read ${result.title ?? 'the page'}, with ${counted(result.warnings.length, 'warning')}.`);
    },
    showAnswer(result: ReadResult): void {
      answer = { result, markdown: parseMarkdown(result.markdown) };
      draw();
      scrollTo({ top: Math.min(scrollY, byId('sheet', HTMLElement).offsetTop) });
      announce(`Found ${counted(result.passages?.length ?? 0, 'passage')}.`);
    },
  };
}

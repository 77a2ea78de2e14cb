import { byId } from './dom.js';
import type { PdfPages } from './pdf-pages.js';

/** The field that says which of a PDF's pages is being read, and takes the number of another. */
export function createPager(onChoose: (number: number) => void) {
  const form = byId('pager', HTMLFormElement);
  const field = byId('page-number', HTMLInputElement);
  let pdf: PdfPages | undefined;

  field.addEventListener('focus', () => field.select());
  form.addEventListener('submit', (event) => {
    event.preventDefault();
    onChoose(field.valueAsNumber);
  });

  return {
    show(pages: PdfPages | undefined): void {
      pdf = pages;
      form.hidden = !pdf || pdf.count === 1;
      field.max = String(pdf?.count ?? '');
      byId('page-count', HTMLElement).textContent = pdf?.count ? `of ${pdf.count}` : '';
    },
    /** No line, among passages, is no page. */
    follow(line: number): void {
      if (document.activeElement !== field) field.value = pdf && line >= 0 ? String(pdf.pageAt(line)) : '';
    },
  };
}

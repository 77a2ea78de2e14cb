import { createElement, type Element, type Node } from '../tree/nodes.js';
import { findOutermost } from '../tree/search.js';
import { HEADINGS } from '../tree/tags.js';
import { element } from './xml.js';

export interface Comment {
  author?: string;
  /** ISO 8601. */
  date?: string;
  /** What it is about, such as `on B3`. */
  place?: string;
  /** A line for each paragraph. */
  text: string;
}

export const EXCERPT_CHARS = 120;

/** The `place` of a comment on a stretch of text. */
export function onText(text = ''): string | undefined {
  const line = text.replace(/[\s\p{Cc}]+/gu, ' ').trim();
  if (!line) return undefined;
  return `on “${line.length > EXCERPT_CHARS ? `${line.slice(0, EXCERPT_CHARS).toWellFormed()}…` : line}”`;
}

function wordingOf({ author, date, place, text }: Comment): string {
  const day = /^(?!1900|0)\d{4}-\d\d-\d\d/.exec(date ?? '')?.[0];
  return `${['Comment', author && `by ${author}`, day && `(${day})`, place].filter(Boolean).join(' ')}: ${text.trim()}`;
}

export const quoteComment = (comment: Comment): Element => element('blockquote', wordingOf(comment));

/** Footnotes and comments. A reader places the reference, and the text follows by itself. */
export class Notes {
  private readonly waiting = new Map<Element, { note: Element; isComment: boolean }>();

  footnote(content: Node[], isComment = false): Element {
    const reference = createElement('#footnote-reference');
    this.waiting.set(reference, { note: element('#footnote', content), isComment });
    return reference;
  }

  comment(comment: Comment): Element {
    return this.footnote([element('p', wordingOf(comment))], true);
  }

  /** A comment follows its block. A footnote ends its section, so that the section can be read alone. */
  place(blocks: Node[]): Node[] {
    const placed: Node[] = [];
    const footnotes: Element[] = [];
    const counts = { footnotes: 0, comments: 0 };
    const add = (block: Node) => {
      placed.push(block);
      if (block.type === 'text' || !this.waiting.size) return;
      for (const reference of findOutermost(block, (inner) => this.waiting.has(inner))) {
        const { note, isComment } = this.waiting.get(reference) as { note: Element; isComment: boolean };
        const label = isComment ? `c${++counts.comments}` : String(++counts.footnotes);
        reference.attributes.label = note.attributes.label = label;
        if (isComment) placed.push(note);
        else footnotes.push(note);
      }
    };
    const endSection = () => {
      // A note can refer to another, which then joins the queue.
      for (const note of footnotes) add(note);
      footnotes.length = 0;
    };
    for (const block of blocks) {
      if (block.type === 'element' && HEADINGS.has(block.name)) endSection();
      add(block);
    }
    endSection();
    return placed;
  }
}

import { shortened } from '../../document/sections.js';
import type { Structure } from '../../document/structure/types.js';
import type { Heading, Syntax } from '../../document/types.js';
import { toLine } from '../../html/metadata/text.js';
import { limitHeadings } from '../limits.js';

/** Asks for the structure of a text. Only a view needs it, so a whole read never waits for a parser, or fails with one. */
export interface StructureJob {
  /** UTF-8. */
  bytes: Uint8Array;
  syntax: Syntax;
}

function byHeadings({ headings, fault }: { headings: Heading[]; fault?: string }): Structure {
  const warnings = fault ? [fault] : [];
  for (const heading of headings) heading.text = shortened(toLine(heading.text) ?? '');
  limitHeadings({ headings, warnings });
  return { kind: 'headings', headings, fault: warnings.join(' ') || undefined };
}

const PARSERS: Record<Syntax, (text: string) => Promise<Structure>> = {
  json: async (text) => (await import('./json.js')).parseJson(text, false),
  'json-lines': async (text) => (await import('./json.js')).parseJson(text, true),
  yaml: async (text) => (await import('./yaml.js')).parseYaml(text),
  csv: async (text) => (await import('./csv.js')).parseCsv(text),
  rst: async (text) => byHeadings({ headings: (await import('./rst.js')).rstHeadings(text) }),
  asciidoc: async (text) => byHeadings((await import('./asciidoc.js')).asciidocHeadings(text)),
};

export function runStructureJob(job: StructureJob): Promise<Structure> {
  const text = new TextDecoder('utf-8', { ignoreBOM: true }).decode(job.bytes);
  // Not every parser takes a lone carriage return for a line end. No position changes.
  return PARSERS[job.syntax](text.replace(/\r(?!\n)/g, '\n'));
}

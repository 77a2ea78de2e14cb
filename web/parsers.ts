// The parsers of JSON, YAML, CSV, reStructuredText and AsciiDoc, in a file that only such a document loads.
import { runStructureJob } from '../src/convert/structure/job.js';
import type { Syntax } from '../src/document/types.js';

export const parserOf = (syntax: Syntax) => (text: string) =>
  runStructureJob({ bytes: new TextEncoder().encode(text), syntax });

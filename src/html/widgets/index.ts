import { sweep } from '../../tree/edit.js';
import type { ParsedPage } from '../parse.js';
import { admonitions } from './admonitions.js';
import { code, signatures } from './code/blocks.js';
import { codeMarks } from './code/marks.js';
import { controls, maskedEmails } from './controls.js';
import { footnotes } from './footnotes.js';
import { headings, spanParagraphs } from './headings.js';
import { icons } from './icons.js';
import { images } from './images.js';
import { inlineNotes, raisedMarks } from './inline-notes.js';
import { lists } from './lists.js';
import { equationTables, formulas } from './math/formulas.js';
import { rawTex } from './math/raw-tex.js';
import { media } from './media.js';
import { ScannedPage } from './scan.js';
import { pageRules } from './styles/page-rules.js';
import { presentation } from './styles/presentation.js';
import { divTables, layoutTables } from './tables.js';
import { tabs, versionZones } from './tabs.js';
import { hidden } from './visibility/hidden.js';
import { unfilledSections } from './visibility/unfilled.js';
import type { Widget } from './widget.js';

/** In the order they run. Formulas, tabs and icon labels live in hidden elements, so they are read before those go. */
const WIDGETS: Widget[] = [
  spanParagraphs,
  pageRules,
  formulas,
  rawTex,
  equationTables,
  tabs,
  maskedEmails,
  icons,
  inlineNotes,
  hidden,
  versionZones,
  divTables,
  codeMarks,
  code,
  footnotes,
  raisedMarks,
  lists,
  headings,
  signatures,
  controls,
  images,
  media,
  admonitions,
  layoutTables,
  presentation,
  unfilledSections,
];

/**
 * Rewrites the body as plain elements that say what a reader sees or can reveal. A widget that must be kept or dropped
 * as a whole gets its kind in its notes. Returns warnings.
 */
export function runWidgets(parsed: ParsedPage, url: string | undefined): string[] {
  const page = new ScannedPage(parsed, url);
  for (const widget of WIDGETS) widget(page);
  return page.warnings;
}

/** For a tree that is not measured next, which would take out what widgets discard. */
export function normalizeWidgets(parsed: ParsedPage, url: string | undefined): string[] {
  const warnings = runWidgets(parsed, url);
  sweep(parsed.body);
  return warnings;
}

import { sweep } from '../../tree/edit.js';
import type { ParsedPage } from '../parse.js';
import { code } from './code/code.js';
import { signatures } from './code/signatures.js';
import { admonitions } from './components/admonitions.js';
import { controls } from './components/controls.js';
import { images } from './components/images.js';
import { media } from './components/media.js';
import { tabs } from './components/tabs.js';
import { equationTables } from './math/equation-tables.js';
import { formulas } from './math/formulas.js';
import { rawTex } from './math/raw-tex.js';
import { ScannedPage } from './scan.js';
import { pageRules } from './styles/page-rules.js';
import { presentation } from './styles/presentation.js';
import { divTables } from './tables/div-tables.js';
import { icons } from './tables/icons.js';
import { layoutTables } from './tables/layout-tables.js';
import { footnotes } from './text/footnotes.js';
import { headings } from './text/headings.js';
import { inlineNotes, raisedMarks } from './text/inline-notes.js';
import { lists } from './text/lists.js';
import { maskedEmails } from './text/masked-emails.js';
import { spanParagraphs } from './text/span-paragraphs.js';
import { tasks } from './text/tasks.js';
import { versionZones } from './text/version-zones.js';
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
  code,
  footnotes,
  raisedMarks,
  tasks,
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

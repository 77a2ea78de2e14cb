import { sweep } from '../../tree/edit.js';
import type { ParsedPage } from '../parse.js';
import { normalizeAdmonitions } from './admonitions.js';
import { normalizeCode } from './code.js';
import { normalizeControls } from './controls.js';
import { normalizeFootnotes } from './footnotes.js';
import { normalizeHeadings } from './headings.js';
import { dropHidden } from './hidden.js';
import { labelIconCells } from './icons.js';
import { normalizeMath } from './math.js';
import { normalizeMedia } from './media.js';
import { normalizePosts } from './posts.js';
import { applyPresentation } from './presentation.js';
import { type Survey, surveyPage } from './survey.js';
import { normalizeTables } from './tables.js';
import { normalizeTabs } from './tabs.js';

/** Formulas, tabs and icon labels live in hidden elements, so they are read before those go. */
const STEPS: ((survey: Survey) => void)[] = [
  normalizeMath,
  normalizeTabs,
  labelIconCells,
  dropHidden,
  normalizeCode,
  normalizeFootnotes,
  normalizeHeadings,
  normalizeControls,
  normalizeMedia,
  normalizeAdmonitions,
  normalizePosts,
  normalizeTables,
  applyPresentation,
];

/**
 * Rewrites the body as plain elements that say what a reader sees or can reveal. A widget that must be kept or dropped
 * as a whole gets its kind in the attribute `#widget`.
 */
export function normalizeWidgets(page: ParsedPage, url: string | undefined): void {
  const survey = surveyPage(page, url);
  for (const step of STEPS) step(survey);
  sweep(page.body);
}

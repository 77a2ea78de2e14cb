import type { Rule } from '../selection.js';
import { attachments } from './attachments.js';
import { chrome } from './chrome.js';
import { contents } from './contents.js';
import { documents } from './documents.js';
import { interruptions } from './interruptions.js';
import { repeats } from './repeats.js';
import { cards, headings, posts, wholes } from './structures.js';

/** In the order they run. Each earns its place by a held-out gain or by a case, which bench/extraction shows. */
export const RULES: readonly Rule[] = [
  documents,
  wholes,
  cards,
  attachments,
  headings,
  chrome,
  interruptions,
  repeats,
  contents,
  posts,
];

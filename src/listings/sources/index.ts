import type { Source } from '../source.js';
import { docsify } from './docsify.js';
import { feed, llmsFull, llmsTxt, partialLlmsTxt, sitemap } from './lists.js';
import { doxygen, javadoc, sphinxInventory, typedoc } from './name-indexes.js';
import { pagefind } from './pagefind.js';
import { rustdoc } from './rustdoc.js';
import { docusaurus, exdoc, mdbook, mkdocs, sphinx, vitepress } from './text-indexes.js';

export const SOURCES: Source[] = [
  partialLlmsTxt,
  llmsTxt,
  sphinx,
  mkdocs,
  mdbook,
  vitepress,
  docusaurus,
  exdoc,
  pagefind,
  typedoc,
  rustdoc,
  javadoc,
  doxygen,
  docsify,
  sitemap,
  feed,
  sphinxInventory,
  llmsFull,
];

// One file, so that every topic shares a browser and a server.
import { describe } from 'vitest';
import { lightestOf } from '../browser/support.js';
import { describeWith } from '../support/programs.js';
import { documentTests } from './documents.js';
import { findingTests } from './finding.js';
import { hostileTests } from './hostile.js';
import { navigationTests } from './navigation.js';
import { readingTests } from './reading.js';
import { useWebPage } from './visit.js';

describeWith('Chromium', 'the web page', (chromium) => {
  const web = useWebPage(lightestOf(chromium));
  describe('reading', () => readingTests(web));
  describe('moving about', () => navigationTests(web));
  describe('finding', () => findingTests(web));
  describe('kinds of document', () => documentTests(web));
  describe('hostile content', () => hostileTests(web));
});

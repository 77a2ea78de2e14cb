import fc from 'fast-check';
import { expect, test } from 'vitest';
import { PageIndex } from '../../src/html/page-index.js';
import { parsePage } from '../../src/html/parse.js';
import { createElement } from '../../src/tree/nodes.js';
import { findAncestor } from '../../src/tree/search.js';

const descendantsOf = (parent) =>
  parent.children.flatMap((child) => (child.type === 'element' ? [child, ...descendantsOf(child)] : []));
const placesOf = (elements) => elements.map(({ index }) => index);

test('the index agrees with a walk, however the parser had to repair the markup', () => {
  const tags = [
    '<b class="x y">',
    '</b>',
    '<p id="a">',
    '</p>',
    '<table>',
    '<td class="y">',
    '<nav>',
    '</nav>',
    '<body id="a" class="y">',
    '<html id="a">',
    '<meta id="a">',
    '<form>',
    '</form>',
    'text',
  ];
  fc.assert(
    fc.property(fc.array(fc.constantFrom(...tags), { maxLength: 30 }), (parts) => {
      const { root, index } = parsePage(parts.join(''));
      const all = descendantsOf(root);
      const expectSame = (asked, passes) => expect(placesOf(asked)).toEqual(placesOf(all.filter(passes)));
      expect(placesOf(all)).toEqual(all.map((_, n) => n + 1));
      expectSame(index.byTag('p', 'b', 'td'), ({ name }) => /^(?:p|b|td)$/.test(name));
      expectSame(index.byClass(/y/), ({ attributes }) => attributes.class);
      expectSame(index.byKey(/^id$/), ({ attributes }) => attributes.id);
      for (const nav of index.byTag('nav', 'form', 'b'))
        expectSame(index.inside(nav, index.elements), (element) => findAncestor(element, (above) => above === nav));
      expect(index.byId('a')).toBe(all.find(({ attributes }) => attributes.id));
    }),
    { seed: 1, numRuns: 200 },
  );
});

test('an attribute that a stage left undefined is not listed', () => {
  const index = new PageIndex(createElement('div', { class: undefined, id: undefined }));
  expect([index.byClass(/^/), index.byAttribute('id')]).toEqual([[], []]);
});

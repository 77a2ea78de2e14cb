import { decodeHTML } from 'entities/decode';
import { type Element, textOf } from '../../tree/nodes.js';
import { type Fields, isFields, parseJson } from '../embedded/literals.js';
import { toLine } from './text.js';

const [MOST_SCRIPTS, MOST_AUTHORS] = [30, 20];
/** The kinds of entity that a page can be about, the most specific first. */
const SUBJECTS = [/Article|Posting|Report|Recipe|Question|HowTo/, /Page$/];

/** Sites escape these strings as HTML, though JSON-LD has no place for that. */
const textIn = (value: unknown) => (typeof value === 'string' ? toLine(decodeHTML(value)) : undefined);

/** The schema.org entities in a page's scripts. Broken JSON-LD is common, and the page has other sources. */
export const entitiesIn = (scripts: readonly Element[]): Fields[] =>
  scripts
    .filter(({ attributes }) => /ld\+json/i.test(attributes.type ?? ''))
    .slice(0, MOST_SCRIPTS)
    .flatMap((script) => parseJson(textOf(script)))
    .flatMap((entity) => (isFields(entity) ? [entity, entity['@graph'], entity.mainEntity].flat() : []))
    .filter(isFields);

/** What schema.org data says of the page's own subject. */
export function readLinkedData(scripts: readonly Element[]) {
  const entities = entitiesIn(scripts);
  const subjects = SUBJECTS.flatMap((kind) =>
    entities.filter((entity) => [entity['@type']].flat().some((type) => typeof type === 'string' && kind.test(type))),
  );
  const field = (name: string) => subjects.find((subject) => subject[name])?.[name];
  const nameOf = (author: unknown) =>
    isFields(author) ? (author.name ?? entities.findLast(({ '@id': id }) => id && id === author['@id'])?.name) : author;
  return {
    headline: textIn(field('headline')),
    description: textIn(field('description')),
    authors: [field('author')]
      .flat()
      .slice(0, MOST_AUTHORS)
      .flatMap((author) => textIn(nameOf(author)) ?? []),
    published: textIn(field('datePublished') ?? field('dateCreated')),
    modified: textIn(field('dateModified')),
  };
}

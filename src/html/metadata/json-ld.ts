import { Parser } from 'htmlparser2';
import { type Element, textOf } from '../../tree/nodes.js';

type Entity = Record<string, unknown>;

/** What schema.org data says of the page's own subject. */
export interface LinkedData {
  headline?: string;
  description?: string;
  authors: string[];
  published?: string;
  modified?: string;
}

/** The kinds of entity that a page can be about, the most specific first. */
const SUBJECTS = [/Article|Posting|Report|Recipe|Question|HowTo/, /Page$/];

const isEntity = (value: unknown): value is Entity => typeof value === 'object' && value !== null;
const listOf = (value: unknown): unknown[] => (Array.isArray(value) ? value : [value]);

/** Sites put HTML in these strings, though JSON-LD has no place for it. */
function textIn(value: unknown): string | undefined {
  if (typeof value !== 'string') return undefined;
  let text = '';
  new Parser({ ontext: (part) => (text += part) }).end(value.slice(0, 4000).replaceAll('<', '&lt;'));
  return text;
}

function entitiesIn(script: Element): Entity[] {
  try {
    return listOf(JSON.parse(textOf(script)))
      .filter(isEntity)
      .flatMap((entity) => [entity, ...listOf(entity['@graph']), entity.mainEntity])
      .filter(isEntity);
  } catch {
    // Broken JSON-LD is common, and the page has other sources.
    return [];
  }
}

export function readLinkedData(scripts: readonly Element[]): LinkedData {
  const entities = scripts.flatMap(entitiesIn);
  const byId = new Map(entities.map((entity) => [entity['@id'], entity]));
  byId.delete(undefined);
  const subjects = SUBJECTS.flatMap((kind) =>
    entities.filter((entity) => listOf(entity['@type']).some((type) => typeof type === 'string' && kind.test(type))),
  );
  const field = (name: string) => subjects.find((subject) => subject[name])?.[name];
  const nameOf = (author: unknown) =>
    textIn(isEntity(author) ? (author.name ?? byId.get(author['@id'])?.name) : author);
  return {
    headline: textIn(field('headline')),
    description: textIn(field('description')),
    authors: listOf(field('author'))
      .slice(0, 20)
      .flatMap((author) => nameOf(author) ?? []),
    published: textIn(field('datePublished') ?? field('dateCreated')),
    modified: textIn(field('dateModified')),
  };
}

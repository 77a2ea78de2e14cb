// The names by which people ask for things: read from a signature, and compared with what was typed.

const MAX_COMPARED_CHARS = 200;
const IDENTIFIER = String.raw`[\p{L}_$@~%][\p{L}\p{N}_$-]*(?:(?:\.|::|#|->)~?[\p{L}_$][\p{L}\p{N}_$-]*)*[!?]?`;
const OPTIONS = /(?<![\p{L}\p{N}<[|-])(--?)(\[no-\])?([\p{L}\p{N}?@][\p{L}\p{N}_.-]*)/gu;
const TYPE_ARGUMENTS = /(?<=\w)<[^<>]*>/g;
const DECLARED =
  'class|exception|struct|enum|trait|interface|union|type|typedef|module|namespace|const|static|var|let|macro|property|attribute|event|data';
const SIGNATURES = [
  // `pub fn push(&mut self)`, `func (b *Buffer) Write(p []byte)`, `map/2`
  new RegExp(String.raw`(?<![\p{L}\p{N}_])(?!pub\()(${IDENTIFIER})(?:\(|/\d$)`, 'u'),
  // `class Counter`, `Event: 'close'`, `pub const MAX: u32`
  new RegExp(`^(?:[a-z]+ ){0,2}(?:${DECLARED}):? ['"]?(${IDENTIFIER})['"]?(?:$| ?[:=[({]| extends )`, 'iu'),
  // `work_mem (integer)`, `start: Idx`, `timeout = 30`
  new RegExp(String.raw`^\W{0,3}(${IDENTIFIER})(?:$| ?[:=[(<])`, 'u'),
];

/** None for a term or heading that is prose. */
export function namesIn(signature: string): string[] {
  if (signature.startsWith('-')) {
    return [...signature.matchAll(OPTIONS)].flatMap(([, dashes, negatable, name]) =>
      negatable ? [`${dashes}${name}`, `${dashes}no-${name}`] : `${dashes}${name}`,
    );
  }
  const bare = signature.replace(TYPE_ARGUMENTS, '').replace(TYPE_ARGUMENTS, '');
  for (const pattern of SIGNATURES) {
    const name = pattern.exec(bare)?.[1];
    if (name) return [name];
  }
  return [];
}

/** `removeprefix` for `str.removeprefix`. */
export const memberOf = (name: string): string => name.split(/\.|::|#|->/).at(-1) as string;

/** A name as it is typed, without the backticks and empty brackets that are often added. */
export const bareName = (typed: string): string => typed.replace(/^`(.*)`$/, '$1').replace(/(?<=.)\(\)$/, '');

/** Whether it could only be meant as a name in code, unlike a word of prose. */
export const isCodeName = (typed: string): boolean =>
  /^-|[_(]|\w(?:\.|::)\w|[a-z][A-Z]/.test(typed) && !/^[^(]*\s/.test(typed);

/** The first search that finds anything. */
export function firstMatches<Item>(searches: (() => Item[] | undefined | false)[]): Item[] {
  for (const search of searches) {
    const matches = search();
    if (matches && matches.length > 0) return matches;
  }
  return [];
}

const comparable = (name: string) =>
  `-${name
    .slice(0, MAX_COMPARED_CHARS)
    .toLowerCase()
    .replace(/[\s_.:]+/g, '-')}-`;

/** By the share of letter triples in common, which is at most a half and forgives typing slips. Ties keep their order. */
export function nearestFirst<Item>(items: Item[], typed: string, nameOf: (item: Item) => string = String, least = 0) {
  const wanted = comparable(typed);
  const triples = Array.from({ length: wanted.length - 2 }, (_, index) => wanted.slice(index, index + 3));
  const likenessOf = (name: string) =>
    triples.filter((triple) => name.includes(triple)).length / (wanted.length + name.length);
  return items
    .map((item) => ({ item, likeness: likenessOf(comparable(nameOf(item))) }))
    .filter(({ likeness }) => likeness >= least)
    .sort((a, b) => b.likeness - a.likeness)
    .map(({ item }) => item);
}

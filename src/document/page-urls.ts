/** Names of query parameters that only ever count or locate the pages of one thing. */
const COUNTER_NAME =
  /^(?:.*[^a-z])?(?:page[ds]?|pg|pn|pag|pagina|seite|(?:page|pg)_?(?:n[or]|num(?:ber)?|index|token)|(?:current|cur)_?page|(?:next_?)?(?:cursor|token)|next|after|before|offset|skip|start(?:_?(?:at|index|row))?)\]?$/i;
/** These also name other things: `?p=124` is often the next post. */
const SHORT_COUNTER_NAME = /^(?:p|pi|st|o)$/i;
/** What a site adds to a link without changing where it leads. */
const INCIDENTAL_NAME = /^(?:s|sid|.*sess(?:ion)?_?id|utm_.*|.*clid|srsltid|ref)$/i;
/** Pages of what readers added do not continue the article or product. */
const SIDE_MATTER = /comment|review|^cpage$/i;
const PATH_COUNTER = /[/_,.-](?:page|pg|p|pagina|seite)[/_=-]?(\d{1,5})(?=$|[/.])/i;
const BARE_COUNTER = /^[/_-](\d{1,3})$/;

const stemOf = (path: string) => path.replace(/(?:\/index)?\.[a-z]{3,5}$|\/$/i, '').replace(/\/$/, '');

/** Some forums put the path after `index.php?`. */
const pathOf = ({ pathname, search }: URL) => (search.startsWith('?/') ? pathname + search.split('&')[0] : pathname);

function changedParameters(from: URL, to: URL): string[] {
  const names = [...new Set(to.searchParams.keys())].filter((name) => !name.startsWith('/'));
  return names.filter(
    (name) => !INCIDENTAL_NAME.test(name) && to.searchParams.get(name) !== from.searchParams.get(name),
  );
}

function queryAdvances(from: URL, to: URL): boolean {
  const changed = changedParameters(from, to);
  const isCounter = (name: string) => {
    const [before, after] = [from.searchParams.get(name), to.searchParams.get(name)];
    if (SIDE_MATTER.test(name) || !after || Number(after) <= Number(before ?? 0)) return false;
    if (COUNTER_NAME.test(name)) return true;
    const namesItsSubject = from.searchParams.size > 1 || stemOf(from.pathname) !== '';
    return SHORT_COUNTER_NAME.test(name) && /^\d{1,3}$/.test(after) && (before === null || namesItsSubject);
  };
  // A counter beside another id counts the pages of something else.
  const keepsSubject = changed.every((name) => isCounter(name) || !from.searchParams.has(name));
  return keepsSubject && changed.some(isCounter);
}

function pathAdvances(from: string, to: string): boolean {
  if (SIDE_MATTER.test(to.slice(from.length))) return false;
  const [before, after] = [PATH_COUNTER.exec(from), PATH_COUNTER.exec(to)];
  if (after) {
    const isSameThing = stemOf(from.replace(PATH_COUNTER, '')) === stemOf(to.replace(PATH_COUNTER, ''));
    return isSameThing && Number(after[1]) > Number(before?.[1] ?? 0);
  }
  return from !== '' && to.startsWith(from) && BARE_COUNTER.exec(to.slice(from.length))?.[1] === '2';
}

/** Whether one address is the other with a page counter moved on, as a next chapter's or a next post's is not. */
export function isLaterPage(from: URL, to: URL): boolean {
  if (from.hostname !== to.hostname) return false;
  const [fromPath, toPath] = [stemOf(pathOf(from)), stemOf(pathOf(to))];
  if (fromPath === toPath) return queryAdvances(from, to);
  const keepsQuery = changedParameters(from, to).every((name) => !from.searchParams.has(name));
  return keepsQuery && pathAdvances(fromPath, toPath);
}

export const isSideMatter = (name: string) => SIDE_MATTER.test(name);

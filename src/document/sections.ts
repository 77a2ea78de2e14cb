// Headings as names: folded for comparing, shortened for showing, and as slugs.

/** A page can put any amount of text in a heading; its name in outlines and errors stays this short. */
const MAX_HEADING_CHARS = 200;

/** Lower case and without accents. Only Latin and Greek letters lose marks: in other scripts they make other letters. */
export const fold = (text: string): string =>
  text
    .normalize('NFKD')
    .replace(/(?<=[\p{Script=Latin}\p{Script=Greek}])\p{M}+/gu, '')
    .normalize('NFC')
    .toLowerCase();

const slugOf = (text: string) =>
  fold(text)
    .replace(/['’\p{Variation_Selector}]/gu, '')
    .match(/[\p{L}\p{N}\p{M}]+/gu)
    ?.join('-') ?? 'section';

export const shortened = (text: string, maxChars = MAX_HEADING_CHARS): string =>
  text.length > maxChars ? `${text.slice(0, maxChars).toWellFormed()}…` : text;

/** Gives each text a slug that no earlier one has. */
export function createSlugger(): (text: string) => string {
  const repeats = new Map<string, number>();
  return (text) => {
    const base = slugOf(text);
    let slug = base;
    while (repeats.has(slug)) {
      const count = (repeats.get(base) ?? 0) + 1;
      repeats.set(base, count);
      slug = `${base}-${count}`;
    }
    repeats.set(slug, 0);
    return slug;
  };
}

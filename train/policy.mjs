// Labellers differ on captions, bylines and the like. The product does not, so its policy corrects their labels.
import { product } from './product.mjs';

const { attachments, headings, maskOf, RULES, select } = product;

const FOREIGN = maskOf('navigation', 'trail', 'related', 'advert', 'signup', 'comments', 'reviews', 'profile');
const isText = ({ words, linkWords, controlWords }) => linkWords + controlWords < words / 2;
const range = (start, end) => Array.from({ length: Math.max(end - start, 0) }, (_, n) => start + n);

/** The hints on a block and on the regions around it that hold no labelled text. */
function hintsAround({ blocks }, kept, i) {
  let found = blocks[i].region.hints;
  for (let region = blocks[i].region; region && !kept.of(region); region = region.parent) found |= region.hints;
  return found;
}

/** The headline, the standfirst and the byline. */
function findOpening(page, kept) {
  const { blocks, headline, metadata } = page;
  if (headline < 0) return [];
  const candidates = range(headline + 1, Math.min(blocks.length, headline + 9)).filter(
    (i) => kept.between(headline + 1, i) <= 120 && !(hintsAround(page, kept, i) & FOREIGN),
  );
  const isByline = (i) => blocks[i].words <= 16 && blocks[i].text.includes(metadata.author);
  const isStandfirst = (i) => {
    const { words, numbers, region } = blocks[i];
    if (!isText(blocks[i]) || numbers >= words / 4) return false;
    if (hintsAround(page, kept, i) & maskOf('byline', 'caption')) return false;
    if (region.hints & maskOf('lead')) return words >= 4;
    return words >= 8 && i === headline + 1 && region.parent === blocks[headline].region.parent;
  };
  const byline = metadata.author && !page.posts ? candidates.filter(isByline).slice(0, 1) : [];
  return [headline, ...byline, ...candidates.filter(isStandfirst)];
}

/** The first price after a product's name, with its former price. */
function findPrice(page, kept) {
  const { blocks, headline } = page;
  const isPrice = (i) => {
    const { words, numbers, currencies, linkWords } = blocks[i];
    if (!currencies || !numbers || words > 14 || linkWords) return false;
    const around = hintsAround(page, kept, i);
    return (around & maskOf('product') || (words <= 4 && i <= headline + 3)) && !(around & FOREIGN);
  };
  const prices = headline < 0 ? [] : range(headline + 1, Math.min(blocks.length, headline + 31)).filter(isPrice);
  return prices.filter((i) => i <= prices[0] + 1);
}

const CONSENT = /cookie|consent|zustimm|einwillig|einverstanden|toestemming|personenbezogen|données personnelles/i;
const INVITATION = /newsletter|subscri|sign[ -]?up|inbox|abonn|suscr/i;

/** Small boxes that ask for consent or for the reader's address, and rows of buttons. */
function findRequests({ blocks, regions, metadata }) {
  const isRequest = (region) => {
    if (!(region.hints & maskOf('signup', 'overlay')) || region.words > 110) return false;
    const text = blocks
      .slice(region.start, region.end)
      .map(({ text }) => text)
      .join(' ');
    return [CONSENT, INVITATION].some((words) => words.test(text) && !words.test(metadata.title ?? ''));
  };
  const isButtons = ({ buttons, controlWords, words, level }) =>
    buttons > 1 && controlWords === words && words <= 4 * buttons && !level;
  return [
    ...regions.filter(isRequest).flatMap(({ start, end }) => range(start, end)),
    ...range(0, blocks.length).filter((i) => isButtons(blocks[i])),
  ];
}

/** A model that is free to keep captions and headings keeps their look-alikes too, so those labels stay as they are. */
const OVERRULING = RULES.filter((rule) => rule !== attachments && rule !== headings);
const LONGEST_SHORT_COPY = 20;
/** A price has too few words to be learned by its size. */
const PRICE_EMPHASIS = 8;

/**
 * Corrects `labels` in place, and gives how much each block's label counts beside that of any other of its size.
 * Where a rule would overrule a label, the model's verdict does not matter, so that label counts for nothing.
 */
export function applyPolicy(page, labels) {
  const verdicts = labels.map((label) => Number(label > 0.5));
  const { kept } = select(page, verdicts, []);
  const emphasis = select(page, verdicts, OVERRULING).overruledBy.map((rule, i) => {
    if (rule) return 0;
    return page.blocks[i].words > LONGEST_SHORT_COPY ? 1 / page.blocks[i].copies : 1;
  });
  const correct = (indexes, label, weight) => {
    for (const i of indexes) [labels[i], emphasis[i]] = [label, weight];
  };
  correct(findOpening(page, kept), 1, 1);
  correct(findPrice(page, kept), 1, PRICE_EMPHASIS);
  correct(findRequests(page), 0, 1);
  return emphasis;
}

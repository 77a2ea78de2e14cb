// What sites set in the middle of a text. Its place and its markup look like the text's own, so its words must tell.
import type { Element } from '../../../tree/nodes.js';
import { classMatches, findAncestor } from '../../../tree/search.js';
import type { Range } from '../../totals.js';
import { maskOf } from '../../vocabulary.js';
import { wordsOf } from '../../words.js';
import type { Block, Region } from '../blocks.js';
import type { PageFacts } from '../page-facts.js';
import { blockAt, type Rule, type Selection } from '../selection.js';

/** Gives the interruption that starts at a block, if there is one of its kind. */
type Finder = (page: PageFacts, block: Block, index: number) => Range | false;

const LONGEST_TITLE = 5;
/** The most words in a pointer of one line, and in a box of them. */
const [LONGEST_POINTER, LONGEST_TEASERS] = [35, 90];
const POINTER =
  /^[\s\p{S}[(【]*(?:(?:also |must[ -])?read(?: (?:more|also|next|this))?|related(?: \w+)?|more(?: \w+)?|recommended(?: \w+)?|watch(?: \w+)?|don['’]t miss|you (?:may|might) (?:also )?(?:like|enjoy|be interested(?: in)?)|up next|trending|see (?:also|more)|popular|most read|top stories|lesen sie (?:auch|hier|mehr|dazu)|(?:auch|mehr) (?:interessant|lesen|zum thema|dazu)|lesetipp|(?:à|a) (?:lire|voir) (?:aussi|également)|lire (?:aussi|également)|(?:lee|lea|leia|ver|veja) (?:también|também|más|mais)|(?:te|le) puede interesar|leggi anche|lees ook|l[eä]s (?:også|också|mer)|czytaj (?:też|także)|читайте также|相关阅读|延伸阅读|推荐阅读|関連記事)\s*(?:[:：|»>–—】]|-\s|$)/iu;

const isLink = (block: Block | undefined) => block !== undefined && block.linkWords > block.words / 2;

/** A "Read more: …" link, or a box so titled, between a story's paragraphs. */
const findPointer: Finder = ({ blocks, isDated, wordCount, headline }, block, start) => {
  const longest = isLink(block) ? LONGEST_POINTER : isLink(blocks[start + 1]) ? LONGEST_TITLE : 0;
  if (block.words > longest || start <= headline || !isDated) return false;
  if (!POINTER.test(block.text)) return false;
  if (isLink(block)) return blockAt(start);
  const box = block.region.parent;
  if (box?.start === start && box.words <= LONGEST_TEASERS) return box;
  let end = start + 1;
  while (end <= start + LONGEST_TEASERS && isLink(blocks[end])) end++;
  return wordCount.between(start, end) <= LONGEST_TEASERS && { start, end };
};

const [LONGEST_PROMPT, LONGEST_BUTTON] = [14, 4];
const AD_LABEL =
  /^[\s\p{P}]*(?:(?:skip )?advertisements?|sponsored(?: (?:content|links?))?|anzeige|werbung|publicit[ée]|publicidade?|pubblicità|advertentie|annonse?|reklama|реклама|广告|広告|광고|(?:advertisement\W*)?(?:(?:story|article|content) continues (?:below|after)(?: (?:this |the )?ad(?:vertisement)?)?|scroll to continue(?: with content)?|continue reading below))[\s\p{P}]*$/iu;
const FEEDBACK =
  /^(?:did this (?:\w+ )?(?:answer your question|help(?: you)?|solve your \w+)|(?:was|is) this (?:\w+ )?(?:helpful|useful)(?: to you)?|did you find (?:this|what you)[\w ]{0,30}|how would you rate this \w+)\?(?:\W*(?:yes|no))*\W*$/i;

/** A row of buttons, the label of an advertising slot, or "Was this helpful?". In a list or a heading, those may be the subject. */
const findPrompt: Finder = ({ blocks }, block, index) => {
  const { words, level, element, codeWords } = block;
  if (words > LONGEST_PROMPT || codeWords || /^(?:li|d[td]|table|blockquote)$/.test(element.name)) return false;
  const areButtons = block.controlWords === words && words <= LONGEST_BUTTON * block.buttons && !level;
  // Outside a paragraph, a lone button may be the title of a folded section.
  if (areButtons && (block.buttons > 1 || element.name === 'p')) return blockAt(index);
  const { text } = block;
  const isAnswered = block.controlWords + block.links + (blocks[index + 1]?.controlWords ?? 0) > 0;
  return ((!level && AD_LABEL.test(text)) || ((isAnswered || !level) && FEEDBACK.test(text))) && blockAt(index);
};

const LONGEST_NOTICE = 110;
const SIGNUP = maskOf('signup');
const CONSENT_NAME = /placeholder|consent|gdpr|cookie|privacy|opt-?in|cmp|blocked|embed/i;
const CONSENT =
  /cookie|consent|zustimm|einwillig|einverstanden|toestemming|personal data|personenbezogen|données personnelles/i;
/** Words that need no class name to bear them out. */
const PLAIN_REQUEST =
  /\bto (?:watch|view|see|show|display|play|load) (?:this|the) (?:\w+ )?(?:content|video|embed|map|post)\b/i;
const CONSENT_WORDS = wordsOf('cookie cookies consent data');
const INVITATION = /newsletter|subscri|sign[ -]?up|inbox|abonn|suscr/i;

/** A box that asks for consent where an embed would be, or for the reader's address, unless the page is about that. */
const findRequest: Finder = ({ blocks, words, metadata }, block, start) => {
  let box: Region | undefined = block.region;
  for (; box?.start === start && box.words <= LONGEST_NOTICE; box = box.parent) {
    const { elements, hints, end } = box;
    if (elements.some(({ name }) => name === 'blockquote' || name === 'pre' || name === 'section')) break;
    const isSignup = (hints & SIGNUP) !== 0;
    const isNamed = elements.some((element) => classMatches(element, CONSENT_NAME));
    const mayAsk = () =>
      words.slice(block.firstWord, blocks[end]?.firstWord).some((word) => CONSENT_WORDS.includes(word));
    if (!isSignup && !isNamed && (end - start > 2 || elements.at(-1)?.name !== 'div' || !mayAsk())) continue;
    const text = blocks
      .slice(start, end)
      .map(({ text }) => text)
      .join(' ');
    const asks = (words: RegExp) => words.test(text) && !words.test(metadata.title ?? '');
    if (isSignup ? asks(INVITATION) : (isNamed || PLAIN_REQUEST.test(text)) && asks(CONSENT)) return box;
  }
  return false;
};

const LONGEST_BAR = 60;
const LINK_LEVELS = 3;
const NAVIGATION = maskOf('navigation', 'trail', 'header');
const isStep = ({ name, attributes }: Element) =>
  name === 'a' && /^(?:next|prev(?:ious)?|up|contents|index)$/.test(attributes.rel ?? '');

/** The "Next, Previous, Up" that a manual on one page has before each section. */
const findStepBar: Finder = (_, { copies, links, linkWords, words, level, nodes, region }, index) => {
  if (links < 2 || level || words > LONGEST_BAR || words - linkWords > links) return false;
  const isRepeated = copies > 2 && (region.hints & NAVIGATION) !== 0;
  const steps = new Set(nodes.flatMap((node) => findAncestor(node, isStep, LINK_LEVELS) ?? []));
  return (isRepeated || steps.size === links) && blockAt(index);
};

const FINDERS = [findPointer, findPrompt, findRequest, findStepBar];

function find(page: PageFacts, { keep, kept }: Selection): Range[] {
  const found: Range[] = [];
  page.blocks.forEach((block, i) => {
    if (!keep[i] && !keep[i + 1]) return;
    for (const finder of FINDERS) {
      const range = finder(page, block, i);
      if (range && kept.of(range) <= kept.all / 2) found.push(range);
    }
  });
  return found;
}

/** Guards the cases of news stories and of manuals on one page, and gains held-out F1 on news. */
export const interruptions: Rule = { name: 'an interruption of the text', keeps: false, find };

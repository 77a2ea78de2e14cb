import { countLeading } from '../text/sorted.js';
import { type Element, textOf } from '../tree/nodes.js';
import { find, named } from '../tree/search.js';
import { dropInvisible, toOneLine } from './characters.js';
import { fenceCode } from './code.js';
import { withLink, withMark } from './phrases.js';
import type { Handler } from './writer.js';

/** A term, summary or other line that names what follows it. */
export const writeLabel: Handler = (element, writer) => {
  writer.endBlock();
  if (element.name === 'dt' && writer.context === 'paragraph') writer.terms.push(element);
  withMark('strong', element, writer);
  writer.endBlock();
};

const writeHeading: Handler = (element, writer) => {
  if (writer.context !== 'paragraph') return writeLabel(element, writer);
  writer.endBlock();
  const { inline, cardLink, ids } = writer;
  const [firstId, innerId] = [
    countLeading(ids, ({ contentBefore }) => contentBefore < inline.contentCount),
    ids.length,
  ];
  const bold = inline.marks.filter((mark) => mark.kind === 'strong' && !mark.spent);
  writer.context = 'heading';
  for (const mark of bold) mark.spent = true;
  withLink(cardLink?.heading === element ? cardLink.url : undefined, writer, () => writer.visitChildren(element));
  for (const mark of bold) mark.spent = false;
  writer.context = 'paragraph';
  if (inline.isEmpty) return;
  const text = toOneLine(inline.plainText() || (find(element, named('img'))?.attributes.alt ?? ''));
  const level = Number(element.name[1]);
  const offset = writer.writeBlock('heading', `${'#'.repeat(level)} ${inline.take('heading')}`);
  // The ids within it lead to it, and so do those that no content parts from it.
  const near = [element.attributes, ...ids.slice(innerId), ...ids.slice(firstId, innerId).reverse()];
  const given = near.flatMap(({ id }) => id || []);
  // GitHub prefixes ids, and its script follows fragments without the prefix.
  const bare = given.map((id) => id.replace(/^user-content-/, ''));
  writer.headingElements.push(element);
  writer.headings.push({ text, level, ids: [...new Set([...given, ...bare])], offset });
};

const isLeftBlank = ({ attributes, children }: Element) =>
  attributes.class === undefined && children.every((child) => child.type === 'text' && child.value === '\n');

const writeQuote: Handler = (element, writer) => {
  writer.endBlock();
  writer.output.enter('quote', '> ');
  writer.visitBlock(element);
  if (writer.context === 'paragraph' && isLeftBlank(element)) writer.output.write('quote', '');
  writer.output.leave();
};

const writeCodeBlock: Handler = (element, writer) => {
  const code = dropInvisible(textOf(element)).replace(/\r\n?/g, '\n');
  if (!/\S/.test(code) && (code !== '' || element.attributes.class !== undefined)) return;
  if (writer.context === 'paragraph') {
    const classes = find(element, named('code'), 1)?.attributes.class ?? '';
    writer.writeBlock('code', fenceCode(code, element.notes?.language ?? /\blanguage-(\S+)/.exec(classes)?.[1]));
    return;
  }
  for (const line of code.split('\n')) {
    writer.endBlock();
    if (/\S/.test(line)) writer.inline.add('code', line.trimEnd());
  }
  writer.endBlock();
};

const writeRule: Handler = (_, writer) => {
  writer.endBlock();
  if (writer.context !== 'paragraph') return;
  const { output } = writer;
  writer.rulePieces.add(output.pieces.length);
  // Dashes would open front matter at the top, and would swallow the marker of a list item.
  output.write('rule', output.text === '' || !output.hasStarted ? '___' : '---');
};

const writeComment: Handler = ({ attributes }, writer) => {
  const comment = `<!-- ${toOneLine(attributes.text ?? '').replace(/-(?=-)/g, '- ')} -->`;
  if (writer.context === 'paragraph') writer.writeBlock('comment', comment);
  else writer.inline.add('markup', comment);
};

const writeFootnote: Handler = (element, writer) => {
  const { inline, output } = writer;
  const marker = `[^${element.attributes.label}]: `;
  writer.endBlock();
  if (writer.context !== 'paragraph') {
    inline.addText(marker);
    return writer.visitChildren(element);
  }
  output.enter('footnote', marker, '    ');
  writer.visitChildren(element);
  // To a renderer without footnotes, a note of one word is a link definition, which it would hide.
  if (!output.hasStarted && /^\S+(?: ["'(].*)?$/.test(inline.plainText())) {
    inline.wantsSpace = true;
    inline.add('markup', '&nbsp;');
  }
  writer.endBlock();
  output.leave();
};

export const BLOCK_HANDLERS: Record<string, Handler> = {
  'h1 h2 h3 h4 h5 h6': writeHeading,
  'dt summary legend': writeLabel,
  blockquote: writeQuote,
  pre: writeCodeBlock,
  hr: writeRule,
  '#comment': writeComment,
  '#footnote': writeFootnote,
};

import { type Attributes, append, createElement } from '../../tree/nodes.js';
import { PageIndex } from '../page-index.js';
import { OpenElements } from './stack.js';
import {
  BUTTON,
  CLOSES_PARAGRAPH,
  FOREIGN,
  FORMATTING,
  foreignOf,
  HEAD_CONTENT,
  HEADING,
  LEAVES_FOREIGN,
  LIST,
  ROW_GROUP,
  SCOPE,
  SPECIAL,
  TABLE_FRAME,
  TABLE_PART,
  TABLE_SCOPE,
  type Tag,
  Tags,
  TEXT_ONLY,
  VOID,
} from './tags.js';

const BUTTON_SCOPE = SCOPE | BUTTON;
const NOT_SPACE = /[^\t\n\f\r ]/;
/** React's comments around content that it streams later. */
const SUSPENSE_MARK = /^\/?\$[?!~]?$/;

/** The HTML standard's tree construction, with its insertion modes read off the stack of open elements. */
export class TreeConstructor {
  readonly tags = new Tags();
  readonly isXml: boolean;
  private readonly head = createElement('head');
  private readonly body = createElement('body');
  private readonly html = createElement('html', {}, [this.head, this.body]);
  private readonly root = createElement('#root', {}, [this.html]);
  private readonly paragraph = this.tags.get('p');
  private readonly stack = new OpenElements(this.html, this.tags.get('html'));
  private inForm = false;
  private skipsNewline = false;

  constructor(isXml: boolean) {
    this.isXml = isXml;
    for (const element of [this.root, this.html, this.head]) this.stack.index.add(element);
    this.stack.push(this.head, this.tags.get('head'));
  }

  finish() {
    const { root, head, body, stack } = this;
    this.startBody();
    return { root, head, body, index: stack.isInOrder ? stack.index.close() : new PageIndex(root) };
  }

  /** Whether the innermost open element is of one of these categories. */
  isIn(categories: number): boolean {
    return (this.stack.current.tag.categories & categories) !== 0;
  }

  /** In SVG or MathML, but not in one of their elements that hold HTML. */
  private get readsForeign(): boolean {
    return this.isIn(FOREIGN) && !this.isIn(SCOPE);
  }

  private startBody(): void {
    if (this.body.index >= 0) return;
    this.stack.index.add(this.body);
    this.stack.closeFrom(1);
    this.stack.push(this.body, this.tags.get('body'));
  }

  text(text: string): void {
    const { stack } = this;
    let value = this.skipsNewline && text[0] === '\n' ? text.slice(1) : text;
    this.skipsNewline = false;
    const isInHead = stack.current.element === this.head;
    if (value === '' || ((isInHead || this.isIn(TABLE_FRAME)) && !NOT_SPACE.test(value))) return;
    if (isInHead) {
      value = value.slice(value.search(NOT_SPACE));
      this.startBody();
    }
    if (!this.isIn(TEXT_ONLY) && !this.readsForeign) stack.reopenFormatting();
    stack.insertText(value);
  }

  comment(value: string): void {
    this.skipsNewline = false;
    if (value.length > 3 || !SUSPENSE_MARK.test(value)) return;
    append(this.stack.current.element, this.stack.create('#suspense', { mark: value }));
  }

  /** Gives the tag of the element that it opens, unless that is empty or ignored. */
  startTag(written: Tag, attributes: Attributes, selfClosing: boolean): Tag | undefined {
    const { stack } = this;
    this.skipsNewline = false;
    if (this.readsForeign && !(written.categories & LEAVES_FOREIGN))
      return this.open(foreignOf(written), attributes, selfClosing);
    while (this.readsForeign) stack.pop();
    const tag = written.name === 'image' ? this.tags.get('img') : written;
    const { name, categories } = tag;
    if (name === 'html' || name === 'body') {
      if (name === 'body') this.startBody();
      for (const key in attributes) stack.index.mergeAttribute(this[name], key, attributes[key]);
      return undefined;
    }
    // A word that may break across lines is still one text.
    if (name === 'head' || name === 'wbr') return undefined;
    if (stack.current.element === this.head && !(categories & HEAD_CONTENT)) this.startBody();
    if (categories & TABLE_PART ? !this.prepareTablePart(tag) : !this.closeImplied(tag)) return undefined;
    if (!(categories & (CLOSES_PARAGRAPH | TABLE_PART | HEAD_CONTENT | TEXT_ONLY))) stack.reopenFormatting();
    if (name === 'svg' || name === 'math') return this.open(foreignOf(tag), attributes, selfClosing);
    // A form between a table's rows is left empty, so that the rows stay in the table.
    const isStrayForm = name === 'form' && this.isIn(TABLE_FRAME);
    return this.open(tag, attributes, (categories & VOID) !== 0 || (selfClosing && this.isXml) || isStrayForm);
  }

  private open(tag: Tag, attributes: Attributes = {}, isEmpty = false): Tag | undefined {
    const { stack } = this;
    const { name, categories } = tag;
    const element = stack.create(name, attributes);
    if (categories & TABLE_PART || name === 'template' || name === 'script') append(stack.current.element, element);
    else stack.insert(element);
    if (isEmpty) return undefined;
    stack.push(element, tag);
    if (categories & FORMATTING) stack.rememberFormatting();
    this.skipsNewline = name === 'pre' || name === 'listing' || name === 'textarea';
    return tag;
  }

  /** Closes what this start tag ends. False if the tag is to be ignored. */
  private closeImplied(tag: Tag): boolean {
    const { stack } = this;
    switch (tag.name) {
      case 'li':
      case 'dd':
      case 'dt':
        this.closeItem(tag.name === 'li');
        break;
      case 'a':
      case 'nobr':
        stack.closeUnnestable(tag);
        break;
      case 'button':
        stack.closeFrom(stack.indexOf(tag));
        break;
      case 'form':
        if (this.inForm) return false;
        this.inForm = true;
        break;
      case 'table':
        // It ends a table that it stands in, unless it is in one of its cells.
        if (stack.categoriesAt(stack.nearest(TABLE_PART | TABLE_SCOPE)) & TABLE_FRAME)
          stack.closeFrom(stack.indexOf(tag, TABLE_SCOPE));
        break;
      case 'select':
      case 'input':
      case 'textarea': {
        const select = stack.indexOf(this.tags.get('select'));
        stack.closeFrom(select);
        return select < 0 || tag.name !== 'select';
      }
      case 'optgroup':
      case 'option':
        if (stack.current.tag.name === 'option') stack.pop();
        if (stack.current.tag === tag) stack.pop();
        break;
      case 'rp':
      case 'rt':
        if (/^r[bpt]$/.test(stack.current.tag.name)) stack.pop();
        break;
    }
    if (tag.categories & CLOSES_PARAGRAPH) stack.closeFrom(stack.indexOf(this.paragraph, BUTTON_SCOPE));
    if (this.isIn(tag.categories & HEADING)) stack.pop();
    return true;
  }

  private closeItem(isListItem: boolean): void {
    for (let index = this.stack.entries.length - 1; index > 0; index--) {
      const { name, categories } = this.stack.tagAt(index);
      if (isListItem ? name === 'li' : name === 'dd' || name === 'dt') this.stack.closeFrom(index);
      else if (!(categories & SPECIAL) || name === 'div' || name === 'p' || name === 'address') continue;
      return;
    }
  }

  /** Closes and opens what it takes for this part to stand in its proper parent. False outside any table. */
  private prepareTablePart({ name }: Tag): boolean {
    const { stack, tags } = this;
    const isCell = name === 'td' || name === 'th';
    const inGroup = isCell || name === 'tr';
    const parent = isCell ? 'tr' : name === 'col' ? 'colgroup' : '';
    const holders = inGroup ? TABLE_SCOPE | ROW_GROUP : TABLE_SCOPE;
    const index = stack.entries.findLastIndex(
      ({ tag }) => tag.categories & holders || (tag.name === parent && tag.categories & TABLE_FRAME),
    );
    if (index < 0) return false;
    stack.closeFrom(index + 1);
    if (stack.current.tag.name === 'table' && (inGroup || parent)) this.open(tags.get(inGroup ? 'tbody' : parent));
    if (isCell && this.isIn(ROW_GROUP)) this.open(tags.get('tr'));
    return true;
  }

  endTag(tag: Tag): void {
    const { stack } = this;
    const { name, categories } = tag;
    this.skipsNewline = false;
    if (this.isIn(FOREIGN) && this.closeForeign(name)) return;
    // Whatever follows these still belongs to the page.
    if (name === 'html' || name === 'head' || name === 'body') return;
    if (categories & FORMATTING) stack.closeFormatting(tag);
    else if (name === 'form') this.closeForm(tag);
    else if (tag === stack.current.tag) stack.pop();
    else if (name === 'br') this.startTag(tag, {}, false);
    else if (name !== 'p') stack.closeFrom(this.findOpen(tag));
    else if (stack.current.element !== this.head) {
      if (stack.indexOf(tag, BUTTON_SCOPE) < 0) this.startTag(tag, {}, false);
      stack.closeFrom(stack.indexOf(tag));
    }
  }

  private findOpen(tag: Tag): number {
    const { stack } = this;
    const { name, categories } = tag;
    if (name === 'template' || name === 'noscript') return stack.indexOf(tag, 0);
    if (categories & (TABLE_PART | TABLE_SCOPE)) return stack.indexOf(tag, TABLE_SCOPE);
    if (name === 'li') return stack.indexOf(tag, SCOPE | LIST);
    if (!(categories & HEADING)) return stack.indexOf(tag, categories & SPECIAL ? SCOPE : SPECIAL);
    const index = stack.nearest(HEADING | SCOPE);
    return stack.categoriesAt(index) & HEADING ? index : -1;
  }

  private closeForm(tag: Tag): void {
    const { stack } = this;
    const index = this.inForm ? stack.indexOf(tag) : -1;
    this.inForm = false;
    if (index < 0) return;
    while (/^(?:p|li|dd|dt|option)$/.test(stack.current.tag.name)) stack.pop();
    stack.removeAt(index);
  }

  private closeForeign(name: string): boolean {
    const { stack } = this;
    let index = stack.entries.length - 1;
    while (stack.categoriesAt(index) & FOREIGN && stack.tagAt(index).name !== name) index--;
    const isOpen = (stack.categoriesAt(index) & FOREIGN) !== 0;
    if (isOpen) stack.closeFrom(index);
    return isOpen;
  }
}

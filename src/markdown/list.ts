import type { Element, Node } from '../tree/nodes.js';
import type { Handler, Writer } from './writer.js';

/** The largest number that a list marker can hold. */
const MAX_NUMBER = 999_999_999;
const MAX_ROMAN_NUMBER = 3999;

const isItem = (node: Node): node is Element => node.type === 'element' && node.name === 'li';
const isList = (node: Node) => node.type === 'element' && (node.name === 'ul' || node.name === 'ol');

function integerOf(value: string | undefined): number | undefined {
  const number = Number.parseInt(value ?? '', 10);
  return Number.isNaN(number) ? undefined : number;
}

/** A list's children, with wrappers around its items opened up. */
function membersOf(list: Element, members: Node[] = []): Node[] {
  for (const child of list.children) {
    const wrapsItems = child.type === 'element' && child.name !== 'li' && !isList(child) && child.children.some(isItem);
    if (wrapsItems) membersOf(child, members);
    else members.push(child);
  }
  return members;
}

const ALPHABET = 'abcdefghijklmnopqrstuvwxyz';
const ROMAN = { m: 1000, cm: 900, d: 500, cd: 400, c: 100, xc: 90, l: 50, xl: 40, x: 10, ix: 9, v: 5, iv: 4, i: 1 };

/** Markdown counts only in digits, but text refers to "item (b)", so other numberings are spelled out. */
export function spellNumber(number: number, type: string | undefined): string | undefined {
  if (number < 0 || number > MAX_NUMBER) return String(number);
  if (!type || !/^[ai]$/i.test(type) || number < 1 || number > MAX_ROMAN_NUMBER) return undefined;
  let text = '';
  let left = number;
  if (type.toLowerCase() === 'a') {
    for (; left > 0; left = Math.floor((left - 1) / ALPHABET.length))
      text = ALPHABET[(left - 1) % ALPHABET.length] + text;
  } else {
    for (const [numeral, value] of Object.entries(ROMAN)) for (; left >= value; left -= value) text += numeral;
  }
  return type === type.toLowerCase() ? text : text.toUpperCase();
}

/** Two lists in a row would merge, unless their markers differ. */
function delimiterFor(ordered: boolean, { lastList, output, context }: Writer): string {
  const [usual, other] = ordered ? ['.', ')'] : ['-', '*'];
  const follows = lastList?.end === output.text.length && lastList.depth === output.depth && output.hasStarted;
  return follows && context === 'paragraph' && lastList.delimiter === usual ? other : usual;
}

export const writeList: Handler = (list, writer) => {
  const members = membersOf(list);
  writer.endBlock();
  const { output, inline } = writer;
  const ordered = list.name === 'ol';
  const step = ordered && list.attributes.reversed !== undefined ? -1 : 1;
  const start = output.text.length;
  const delimiter = delimiterFor(ordered, writer);
  const followsItemText = writer.itemDepth === output.depth && output.hasStarted && writer.paragraphEnd === start;
  const outerItemDepth = writer.itemDepth;
  let number = integerOf(list.attributes.start) ?? (step < 0 ? members.filter(isItem).length : 1);
  let gaps = -1;
  let inItem = false;

  const endItem = () => {
    writer.endBlock();
    if (inItem) output.leave();
  };
  for (const member of members) {
    // Whatever strays between items, a sublist above all, belongs to the item before it.
    if (!isItem(member)) {
      writer.visit(member);
      continue;
    }
    endItem();
    number = integerOf(member.attributes.value) ?? number;
    const spelled = ordered ? spellNumber(number, member.attributes.type ?? list.attributes.type) : undefined;
    const marker = !ordered ? `${delimiter} ` : spelled ? '- ' : `${number}${delimiter} `;
    const isBlank = member.children.length === 0 && Object.keys(member.attributes).length === 0;
    // Only a bullet or the number 1 can interrupt a paragraph.
    const interrupts = followsItemText && !isBlank && (!ordered || number === 1);
    const tight = output.text.length === start ? interrupts : gaps === output.gaps;
    const before = output.text.length;
    output.enter('item', marker, ' '.repeat(marker.length), tight);
    gaps = output.gaps + (tight || before === 0 ? 0 : 1);
    inItem = true;
    writer.itemDepth = output.depth;
    const task = member.notes?.task;
    const lead = task ? `[${task === 'done' ? 'x' : ' '}] ` : spelled ? `(${spelled}) ` : '';
    // On one line, as in a cell, the marker is only text.
    if (writer.context !== 'paragraph') inline.lead = spelled ? lead : marker + lead;
    else if (lead) inline.lead = lead;
    writer.visit(member);
    inline.lead = '';
    if (isBlank && writer.context === 'paragraph') output.write('item', '');
    if (output.text.length === before) gaps = tight ? output.gaps : -1;
    number += step;
  }
  endItem();
  writer.itemDepth = outerItemDepth;
  if (inItem && output.text.length > start)
    writer.lastList = { end: output.text.length, depth: output.depth, delimiter };
};

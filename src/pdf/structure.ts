import { oneLine } from './characters.js';
import type { Tag, TaggedCell } from './types.js';

/** A node of the tree that PDF.js gives for one page. Its roles are the standard ones. */
export interface StructureNode {
  role?: string;
  children?: StructureNode[];
  alt?: string;
  rowSpan?: number;
  colSpan?: number;
  /** On a leaf, as in `p12R_mc3`. */
  id?: string;
}

const BLOCK_ROLES = /^(?:P|H\d?|Title|LI|Caption|TOCI|Figure|Formula)$/;
const MAX_SPAN = 50;
/** What programs write when the author described nothing. */
const JUNK_ALT =
  /automatically generated|AI-generated content|^(?:image|picture|figure|graphic|logo|chart|shape)? ?\d*$|\.(?:png|jpe?g|gif|svg|[ew]mf|tiff?|eps|pdf)$/i;
const MAX_ALT_CHARS = 300;

/** The block that each piece of a page's marked content belongs to, by its number. */
export function readTags(root: StructureNode | null): Map<number, Tag> {
  const tags = new Map<number, Tag>();
  const visit = (node: StructureNode, outer: Tag | undefined) => {
    const { role = '', id, children = [] } = node;
    const number = id && /_mc(\d+)$/.exec(id)?.[1];
    if (number && outer) tags.set(Number(number), outer);
    const cells = role === 'Table' ? placeCells(node) : undefined;
    for (const [child, cell] of cells ?? []) visit(child, { cell });
    if (cells) return;

    let tag = outer;
    if (BLOCK_ROLES.test(role) && !outer?.cell && !outer?.level && !outer?.alt) {
      const level = /^(?:H|Title)/.test(role) ? Number(role.slice(1)) || 1 : undefined;
      tag = { level, alt: role === 'Figure' ? describe(node) : undefined };
    }
    for (const child of children) visit(child, tag);
  };
  if (root) visit(root, undefined);
  return tags;
}

function describe({ alt = '' }: StructureNode): string | undefined {
  const text = oneLine(alt.slice(0, MAX_ALT_CHARS).replace(/\p{Cf}/gu, ''));
  if (JUNK_ALT.test(text)) return undefined;
  return alt.length > MAX_ALT_CHARS ? `${text}…` : text;
}

/** Where each cell stands. A table that holds another, or a heading, only lays out the page, and gives nothing. */
function placeCells(node: StructureNode): Map<StructureNode, TaggedCell> | undefined {
  const rowsIn = ({ children = [] }: StructureNode): StructureNode[] =>
    children.flatMap((child) => (child.role === 'TR' ? [child] : rowsIn(child)));
  const isLayout = ({ children = [] }: StructureNode): boolean =>
    children.some((child) => /^(?:Table|H[12])$/.test(child.role ?? '') || isLayout(child));
  if (isLayout(node)) return undefined;

  const table = { rows: 0, columns: 0 };
  const cells = new Map<StructureNode, TaggedCell>();
  /** For each column, the first row that no cell from above reaches into. */
  const freeFrom: number[] = [];
  for (const [row, { children = [] }] of rowsIn(node).entries()) {
    let column = 0;
    for (const child of children.filter(({ role }) => role === 'TD' || role === 'TH')) {
      while ((freeFrom[column] ?? 0) > row) column++;
      const rowSpan = Math.min(MAX_SPAN, child.rowSpan ?? 1);
      const columnSpan = Math.min(MAX_SPAN, child.colSpan ?? 1);
      cells.set(child, { table, row, column, rowSpan, columnSpan });
      for (let left = columnSpan; left > 0; left--) freeFrom[column++] = row + rowSpan;
    }
    table.rows = row + 1;
    table.columns = Math.max(table.columns, column);
  }
  return table.columns > 1 ? cells : undefined;
}

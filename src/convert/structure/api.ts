import { shortened } from '../../document/sections.js';
import type { Operation, Reference, ValueStructure, ValueTree } from '../../document/structure/types.js';
import { Values } from '../../document/structure/values.js';

const METHODS = new Set('get put post delete options head patch trace query'.split(' '));
const MAX_SUMMARY_CHARS = 100;
const MAX_OPERATIONS = 20_000;
const MAX_SCHEMES = 20;

export type StringAt = (value: number) => string | undefined;

const oneLine = (text: string, maxChars?: number) =>
  shortened(text.replace(/[\s\p{Cc}\p{Cf}]+/gu, ' ').trim(), maxChars);

function referencesOf(values: Values, stringAt: StringAt): Reference[] {
  const { root, kinds } = values.tree;
  const references: Reference[] = [];
  const anchored = new Map<string, number>();
  for (let from = root + 1; from < kinds.length; from++) {
    const [key, parent] = [values.keyOf(from), values.parentOf(from)];
    if (key === '$anchor') anchored.set(`#${stringAt(from)}`, parent);
    const mapping = key === 'defaultMapping' ? from : parent > root && values.keyOf(parent) === 'mapping' && parent;
    const isMapped = mapping && values.keyOf(values.parentOf(mapping)) === 'discriminator';
    const given = (isMapped || key === '$ref') && stringAt(from);
    // A discriminator may give a schema's bare name.
    if (given)
      references.push({ from, text: isMapped && !/[#/]/.test(given) ? `#/components/schemas/${given}` : given });
  }
  const targetOf = (text: string) =>
    anchored.get(text) ?? (text.startsWith('#') ? values.at(text.slice(1)) : undefined);
  return references.map((reference) => ({ ...reference, to: targetOf(reference.text) }));
}

/** An operation needs the schemes that it names, or else the description's own requirement and the schemes of that. */
function securityOf(values: Values, from: number): Reference[] {
  const inherited = values.member(from, 'security') === undefined ? values.at('/security') : undefined;
  const schemes = values.at('/components/securitySchemes') ?? values.at('/securityDefinitions');
  const requirements = values.membersOf(inherited ?? values.member(from, 'security'));
  const names = requirements.flatMap((requirement) => [...values.byKey(requirement).keys()]);
  return [
    ...(inherited === undefined ? [] : [{ from, text: '#/security', to: inherited }]),
    ...names.slice(0, MAX_SCHEMES).map((text) => ({ from, text, to: values.member(schemes, text) })),
  ];
}

/** The operations and `$ref`s of an OpenAPI or Swagger description. Any other file has only its aliases. */
export function describeApi(
  tree: ValueTree,
  aliases: Reference[],
  stringAt: StringAt,
): Pick<ValueStructure, 'operations' | 'references'> {
  const values = new Values(tree, aliases);
  const isApi =
    values.isObject(tree.root) && ['openapi', 'swagger'].some((key) => values.member(tree.root, key) !== undefined);
  if (!isApi) return { operations: [], references: aliases };

  const lineAt = (value: number | undefined, maxChars?: number) =>
    oneLine((value !== undefined && stringAt(value)) || '', maxChars) || undefined;
  const entriesOf = (value: number | undefined) => (value === undefined ? [] : [...values.byKey(value)]);
  const methodsOf = (item: number | undefined) => [
    ...entriesOf(item).filter(([key]) => METHODS.has(key)),
    ...entriesOf(values.member(item, 'additionalOperations')),
  ];
  const operations: Operation[] = [];
  for (const item of ['paths', 'webhooks'].flatMap((key) => values.membersOf(values.member(tree.root, key)))) {
    const shared = values.at(lineAt(values.member(item, '$ref'))?.slice(1) ?? 'none');
    if (values.keyOf(item).startsWith('x-')) continue;
    for (const [method, value] of [item, shared].flatMap(methodsOf)) {
      if (operations.length >= MAX_OPERATIONS) break;
      operations.push({
        value,
        method: oneLine(method).toUpperCase(),
        path: oneLine(values.keyOf(item)),
        id: lineAt(values.member(value, 'operationId')),
        summary: lineAt(values.member(value, 'summary') ?? values.member(value, 'description'), MAX_SUMMARY_CHARS),
        tags: values.membersOf(values.member(value, 'tags')).flatMap((tag) => lineAt(tag) ?? []),
      });
    }
  }
  const security = operations.flatMap(({ value }) => securityOf(values, value));
  const references = [...aliases, ...referencesOf(values, stringAt), ...security];
  return { operations, references: references.sort((a, b) => a.from - b.from) };
}

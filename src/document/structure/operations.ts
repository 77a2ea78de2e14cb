// The operations of an OpenAPI or Swagger description: finding and listing them.

import { PagewellError } from '../../failures/errors.js';
import { spanCode } from '../../markdown/code.js';
import { escapeText } from '../../markdown/escape.js';
import { counted } from '../../text/counted.js';
import { groupBy } from '../../text/group-by.js';
import { quote } from '../../text/quote.js';
import { matchesWildcard } from '../../text/wildcard.js';
import { firstMatches, nearestFirst } from '../names.js';
import { type Line, summaryOf as namesOf, type OutlineOptions, outlineOfLines, roomOf } from '../outline.js';
import { spend } from '../tokens.js';
import type { Operation } from './types.js';
import { listOfNames } from './value-lookup.js';
import type { Values } from './values.js';

const REQUEST_LINE = /^([a-z-]+)\s+([^\s?]+)/i;
const METHOD = /^(?:get|put|post|delete|options|head|patch|trace|query)$/i;
/** A whole step or a part of one, as in `{name}:cancel`. Routers write `:name`. */
const PARAMETER = /\{[^{}]*\}|^:\w+$/g;
/** Where Swagger UI and Redoc put an operation's id or a tag in their own fragments. */
const VIEWER_FRAGMENT = /^(?:(?:tag\/[^/]+\/)?operation|tag|\/[^/]+)\/([^/]+)$/;

export const nameOf = ({ method, path }: Operation): string => `${method} ${path}`;

const stepsOf = (path: string) => path.split('/').filter(Boolean);
const patternOf = (step: string) => step.replace(PARAMETER, '*');

const passingFirst = (operations: Operation[], tests: ((operation: Operation) => boolean)[]) =>
  firstMatches(tests.map((test) => () => operations.filter(test)));

/** The one for `GET /pets/{id}`, however the parameter is named, or for `GET /pets/7`. */
function operationFor(operations: Operation[], name: string, method: string, path: string): Operation[] {
  const wanted = stepsOf(path);
  // Where paths end in verbs, what follows a colon is one, and no part of a parameter.
  const hasVerbs = operations.some((operation) => /\}:\w+$/.test(operation.path));
  const verbOf = (step: string) => (hasVerbs ? /.:([a-z]\w*)$/i.exec(step)?.[1] : undefined);
  const agrees = (test: (step: string, typed: string) => boolean) => (operation: Operation) => {
    const steps = stepsOf(operation.path);
    return (
      steps.length === wanted.length &&
      steps.every((step, index) => step === wanted[index] || test(step, wanted[index] as string))
    );
  };
  const matches = passingFirst(
    operations.filter((operation) => operation.method === method.toUpperCase()),
    [
      (operation) => operation.path === path,
      agrees((step, typed) => patternOf(step) === patternOf(typed)),
      agrees((step, typed) => matchesWildcard(patternOf(step), typed) && verbOf(step) === verbOf(typed)),
    ],
  );
  // Of `/users/@{handle}` and `/users/{id}`, a server takes the one that spells more of the path.
  const spelled = (operation: Operation) => stepsOf(operation.path).map(patternOf).join('').replaceAll('*', '').length;
  const most = Math.max(...matches.map(spelled));
  if (matches.length > 0) return matches.filter((operation) => spelled(operation) === most);
  const nearest = listOfNames(nearestFirst(operations.map(nameOf), name));
  throw new PagewellError('SECTION_NOT_FOUND', `No operation matches ${quote(name)}. Nearest: ${nearest}.`);
}

/** The operation with this request line or id. */
export function operationsNamed(operations: Operation[], name: string): Operation[] {
  const [, method, path = ''] = REQUEST_LINE.exec(name) ?? [];
  const byId = passingFirst(operations, [
    ({ id }) => id === name,
    ({ id }) => id?.toLowerCase() === name.toLowerCase(),
  ]);
  const isMethod = method && (METHOD.test(method) || operations.some((one) => one.method === method.toUpperCase()));
  return isMethod && !byId.length && operations.length > 0 && !operations.some(({ tags }) => tags.includes(name))
    ? operationFor(operations, name, method, path)
    : byId;
}

/** Those that a path, a tag, the start of a path or a viewer's fragment names. */
export function operationsGrouped(operations: Operation[], name: string): Operation[] {
  const last = VIEWER_FRAGMENT.exec(name)?.[1];
  const prefix = name.replace(/\/?\*?$/, '/');
  return passingFirst(operations, [
    ({ path }) => path === name,
    ({ tags }) => tags.includes(name),
    ({ path }) => `${path}/`.startsWith(prefix),
    ({ id }) => last !== undefined && id === last,
    ({ tags }) =>
      tags.some(
        (tag) => tag.toLowerCase() === (name.startsWith('tag/') ? last : name.replace(/^\//, ''))?.toLowerCase(),
      ),
  ]);
}

/** By their first tag, or else by the first step of the path in which they differ. */
function groupsOf(operations: Operation[]): Map<string, Operation[]> {
  const [first = [], ...others] = operations.map(({ path }) => stepsOf(path));
  const shared = first.findIndex((step, index) => others.some((steps) => steps[index] !== step));
  const isTagged = operations.some(({ tags }) => tags[0] !== operations[0]?.tags[0]);
  return groupBy(operations, ({ path, tags }) => {
    const steps = stepsOf(path).slice(0, (shared < 0 ? first.length : shared) + 1);
    return (isTagged && tags[0]) || `/${[...steps, '*'].join('/')}`;
  });
}

/** A line for each operation, or if those do not fit, for each group. `others` are the lines of the rest of the file. */
export function outlineOfOperations(operations: Operation[], others: Line[], values: Values, options: OutlineOptions) {
  function lineOf(name: string, members: Operation[], details: string): Line {
    const start = values.startOf((members[0] as Operation).value);
    const end = values.endOf((members.at(-1) as Operation).value);
    return {
      text: `- ${spanCode(name)}${details}\n`,
      names: namesOf({ heading: name, slug: name, level: 1, start, end }, options.bodyOffset),
    };
  }
  function countFitting(lines: Line[]): number {
    const { budget } = roomOf(options);
    const misfit = lines.findIndex(({ text }) => !spend(budget, text));
    return misfit < 0 ? lines.length : misfit;
  }
  const idOf = ({ id }: Operation) => (id ? ` (${spanCode(id)})` : '');
  const summaryOf = ({ summary }: Operation) => (summary ? `: ${escapeText(summary)}` : '');
  for (const detailsOf of [(one: Operation) => idOf(one) + summaryOf(one), summaryOf, () => '']) {
    const lines = [...operations.map((one) => lineOf(nameOf(one), [one], detailsOf(one))), ...others];
    if (countFitting(lines) === lines.length) return outlineOfLines(lines, options);
  }
  const groups = [...groupsOf(operations)].map(([name, members]) =>
    lineOf(name, members, ` (${counted(members.length, 'operation')})`),
  );
  const lines = [...groups, ...others];
  const count = countFitting(lines);
  const listed = count < groups.length ? `${count} of their ${groups.length} groups` : 'their groups';
  const warning = `The ${operations.length} operations do not fit, so the outline lists ${listed}. Add one as section to list its operations, or use query.`;
  return outlineOfLines(lines.slice(0, count), options, warning);
}

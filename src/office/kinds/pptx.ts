import type { Element, Node } from '../../tree/nodes.js';
import type { Part } from '../archive.js';
import { readShape } from '../drawings.js';
import { memoize } from '../runs.js';
import { fitInto, type Shape, writeSlides } from '../slides.js';
import type { Area } from '../tables.js';
import { all, byAttribute, child, childrenOf, first, isTrue, paragraphsIn, textIn } from '../xml.js';

/** What every slide repeats. */
const MARGIN = /^(?:sldNum|dt|hdr|sldImg)$/;

const placeholderOf = (shape: Element) => first(childrenOf(shape)[0], 'ph')?.attributes;

function kindOf(shape: Element): string | undefined {
  const { type = '' } = placeholderOf(shape) ?? {};
  if (MARGIN.test(type) || type === 'ftr') return type;
  return /^(?:title|ctrTitle)$/.test(type) ? 'title' : placeholderOf(shape) && 'body';
}

function areaOf(shape: Element | undefined, offset = 'off', extent = 'ext'): Area | undefined {
  const transform = child(child(shape, 'spPr') ?? child(shape, 'grpSpPr') ?? shape, 'xfrm');
  const { x, y, cx, cy } = { ...child(transform, offset)?.attributes, ...child(transform, extent)?.attributes };
  const [left, top] = [Number(x), Number(y)];
  return x && cx ? { left, top, right: left + Number(cx), bottom: top + Number(cy) } : undefined;
}

/** `templates` are the slide's layout, and that layout's master. */
function readShapes(group: Element | undefined, part: Part, templates: (Element | undefined)[] = []): Shape[] {
  return childrenOf(group).flatMap((shape): Shape | Shape[] => {
    if (shape.name === 'grpSp')
      return fitInto(readShapes(shape, part, templates), areaOf(shape, 'chOff', 'chExt'), areaOf(shape));
    const kind = kindOf(shape);
    if (!/^(?:sp|pic|graphicFrame)$/.test(shape.name) || MARGIN.test(kind ?? '')) return [];
    // A placeholder takes its place and its bullets from its like in the layout, and then in the master.
    const models = (kind ? templates : []).map((template, isMaster) => {
      const likes = all(template, 'sp').filter((other) => kindOf(other) === kind);
      return likes.find((other) => !isMaster && placeholderOf(other)?.idx === placeholderOf(shape)?.idx) ?? likes[0];
    });
    const listStyles = [...models.map((model) => first(model, 'lstStyle')), first(templates[1], `${kind}Style`)];
    const area = [shape, ...models].map((one) => areaOf(one)).find(Boolean);
    return { content: readShape(shape, part, listStyles), area, isTitle: kind === 'title', isFooter: kind === 'ftr' };
  });
}

export function readPptx(main: Part, root: Element): Node[] {
  const people = main.related('commentAuthors', 'authors').flatMap((list) => childrenOf(list.xml()));
  const authors = byAttribute(people, 'id');
  const parts = childrenOf(child(root, 'sldIdLst')).map(({ attributes }) =>
    main.target(Object.entries(attributes).find(([name]) => name.endsWith(':id'))?.[1]),
  );
  const anchors = new Map(parts.map(({ name }, index) => [name, main.at(`#slide-${index + 1}`, true)]));
  const templatesOf = memoize((layout: string) => {
    const part = main.at(`/${layout}`);
    return [part.xml(), part.relatedXml('slideMaster')];
  });
  const slides = parts.map((part, index) => {
    const slide = part.xml();
    if (!slide) main.reading.warnings.add(`Slide ${index + 1} is damaged and was left out.`);
    for (const link of part.relationships.values()) link.target = anchors.get(link.target.name) ?? link.target;
    // In the old form and the threaded one.
    const threads = part.related('comments').flatMap((list) => all(list.xml(), 'cm'));
    const comments = threads.flatMap((comment) => [comment, ...all(comment, 'reply')]);
    return {
      shapes: readShapes(first(slide, 'spTree'), part, templatesOf(part.related('slideLayout')[0]?.name ?? '')),
      isHidden: !isTrue(slide?.attributes.show ?? '1'),
      notes: part.related('notesSlide').flatMap((page) => readShapes(first(page.xml(), 'spTree'), page)),
      comments: comments.map((comment) => ({
        author: authors.get(comment.attributes.authorId)?.attributes.name,
        date: comment.attributes.dt ?? comment.attributes.created,
        text: textIn(child(comment, 'text')) || paragraphsIn(child(comment, 'txBody')),
      })),
    };
  });
  return writeSlides(slides, main.reading);
}

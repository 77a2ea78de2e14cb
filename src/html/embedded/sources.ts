import { textOf } from '../../tree/nodes.js';
import { entitiesIn } from '../metadata/json-ld.js';
import type { PageIndex } from '../page-index.js';
import { decodeFlight, unflatten } from './flat-data.js';
import { type Fields, isFields, literalsAfter, parseJson, stringFields } from './literals.js';

const FLIGHT_CHUNK = /__next_f\.push\((?=\[)/g;
const TURBO_STREAM_CHUNK = /streamController\.enqueue\((?=")/g;
/** Such as `window.__INITIAL_STATE__ =`, `__remixContext =` and `window.__NUXT__=`. */
const STATE_ASSIGNMENT = /\b__[a-z]\w{0,40}(?:["']\])?\s{0,9}=\s{0,9}(?:JSON\.parse\()?(?=["{(])/gi;

/** State by any other name, such as `Fusion.globalContent =`, counts only as JSON. */
const DATA_ASSIGNMENT =
  /(?<!\w)(?!__|\w{0,40}(?:cookie|consent))\w{0,40}(?:content|state|props|store|article|story|(?:page|initial|app)_?data)\s{0,9}=\s{0,9}(?=\{")/gi;

/** Many sites put only an article's first lines in its articleBody. */
const TEASER_END = /(?:\.{3}|…)\]?\s*$/;

const orParsed = (value: unknown) => (typeof value === 'string' ? parseJson(value) : value);

/** Discourse preloads a topic as JSON inside JSON. */
function forumTopics(preload: unknown): Fields[] {
  return Object.values(isFields(preload) ? preload : {}).flatMap((value) => {
    const topic = orParsed(value);
    if (!isFields(topic) || !isFields(topic.post_stream) || !Array.isArray(topic.post_stream.posts)) return [];
    const posts = topic.post_stream.posts.filter(isFields);
    return { title: topic.title, posts: posts.map((post) => ({ title: post.username, html: post.cooked })) };
  });
}

function assignedState(script: string): unknown {
  const values = literalsAfter(script, STATE_ASSIGNMENT).map(orParsed);
  return values.includes(undefined) ? stringFields(script) : [...values, ...literalsAfter(script, DATA_ASSIGNMENT)];
}

/** The data that a page carries. Its `topics` and `articles` are certain to be content, and the rest may be. */
export function embeddedData(index: PageIndex) {
  const scripts = index.byTag('script');
  const preloads = index.byAttribute('data-preloaded').map(({ attributes }) => attributes['data-preloaded'] ?? '');
  const state: unknown[] = [];
  let [flight, turboStream] = ['', ''];
  for (const script of scripts) {
    const { id, type = '' } = script.attributes;
    if (type.includes('ld+json')) continue;
    const text = textOf(script);
    if (id === 'data-preloaded') preloads.push(text);
    else if (id === '__NUXT_DATA__') state.push(unflatten(parseJson(text)));
    else if (type.includes('json')) state.push(parseJson(text));
    else if (text.includes('__next_f')) {
      for (const [kind, chunk] of literalsAfter(text, FLIGHT_CHUNK).filter(Array.isArray)) {
        if (kind === 1 && typeof chunk === 'string') flight += chunk;
      }
    } else {
      turboStream += literalsAfter(text, TURBO_STREAM_CHUNK).join('');
      state.push(assignedState(text));
    }
  }
  state.push(unflatten(parseJson(turboStream.split('\n', 1)[0] as string)));
  // The rest of a JSON-LD graph describes the site.
  const articles = entitiesIn(scripts).flatMap(({ headline, articleBody }) =>
    typeof articleBody === 'string' && !TEASER_END.test(articleBody.slice(-9)) ? { headline, articleBody } : [],
  );
  return { topics: preloads.map(parseJson).flatMap(forumTopics), articles, flight: decodeFlight(flight), state };
}

import type { Obstacle } from '../../document/types.js';
import { isDiscarded } from '../../tree/edit.js';
import { textOf } from '../../tree/nodes.js';
import { find, findAncestor, named, shortText } from '../../tree/search.js';
import type { Page } from '../page.js';
import { RENDER_ADVICE, UNFILLED_MARK } from './advice.js';
import { isChallenge } from './challenge.js';
import { isLoginWall } from './login.js';
import { isLoadingNotice, isScriptNotice, ownText } from './own-text.js';

/** A longer result is a page, whatever else it holds. Links can make a shell's frame this long. */
const MAX_MARKDOWN_CHARS = 4000;
/** The wordiest walls explain themselves in a few sentences. */
const MAX_WALL_CHARS = 700;
const MAX_TITLE_CHARS = 200;
/** A site name or a copyright line, but no sentence of content. */
const MAX_STRAY_CHARS = 40;
/** With two signs of a shell, a tagline or a cookie notice may be there too. */
const MAX_STRAY_CHARS_WHEN_SURE = 200;

/** Data, templates and formulas are scripts too, but do not run. */
const RUNNING_SCRIPT =
  /<script\b(?![^<>]*\btype=["']?(?:[\w/+-]*json|text\/(?:template|html|x-)|math\/))[^<>]*>|<link\s[^<>]*modulepreload/i;
const EMPTY_ELEMENT = /<([a-z][a-z\d-]*)(\s[^<>]*)?>(?:\s|<!--[^<>]*-->){0,200}<\/\1>/gi;
const MOUNT_NAME = /^(?:[a-z]+-(?:root|app)|redoc|rapi-doc|elements-api)$/i;
const MOUNT_ID =
  /\sid=["']?(?:root|app|main|content|application|mount|svelte|__next|__nuxt|___gatsby|swagger-ui|redoc-container|(?:react|vue|app|q)[-_]?(?:root|app|container))(?:["'\s]|$)/i;
/** What an application shows until it has started. */
const SPLASH = /<(?:div|section)\s[^<>]*\bid=["']?(?:[a-z]+-)?(?:splash(?:-screen)?|preloader)["'\s>]/i;
const NOSCRIPT = /<noscript[^<>]*>.{0,600}?<\/noscript>/gis;

/** Whether a page is waiting for its scripts to fill it. The more text it has, the more signs that takes. */
function isShell(html: string, markdown: string, { text, isLoading }: ReturnType<typeof ownText>): boolean {
  if (text.length > MAX_STRAY_CHARS_WHEN_SURE) return false;
  const hasPicture = markdown.includes('![');
  if (text.length <= MAX_STRAY_CHARS && !hasPicture && SPLASH.test(html)) return true;
  if (!RUNNING_SCRIPT.test(html)) return false;
  if (markdown === '') return true;
  let [hasMount, hasSlot] = [false, false];
  for (const [, name = '', attributes = ''] of html.matchAll(EMPTY_ELEMENT)) {
    hasMount ||= MOUNT_NAME.test(name) || MOUNT_ID.test(attributes);
    // A mount point by any other name.
    hasSlot ||= /^(?:div|main|section|article)$/i.test(name) ? /\sid=/i.test(attributes) : name.includes('-');
  }
  const asksForScript = html.match(NOSCRIPT)?.some((notice) => isScriptNotice(notice) && !/comments/i.test(notice));
  if (text.length > MAX_STRAY_CHARS) return hasMount && (asksForScript || isLoading);
  return hasMount || isLoading || (!text && (asksForScript || isScriptNotice(markdown) || (hasSlot && !hasPicture)));
}

/** What a page that came with status 200 shows in place of its content, if anything. */
export function findObstacle({ root, metadata }: Page, html: string, markdown: string): Obstacle | undefined {
  // A page with a code block is about walls, not one itself.
  if (markdown.length > MAX_MARKDOWN_CHARS || markdown.includes('```')) return undefined;
  const own = ownText(root, MAX_WALL_CHARS);
  if (own.text.length > MAX_WALL_CHARS) return undefined;
  const heading = find(root, named('h1'));
  const titles = [metadata.title ?? '', heading ? textOf(heading).trim() : ''].map((title) =>
    title.slice(0, MAX_TITLE_CHARS),
  );
  if (isChallenge(html, titles, own.text)) return 'bot-challenge';
  if (isLoginWall(html, titles, own.text)) return 'login-wall';
  return isShell(html, markdown, own) ? 'needs-javascript' : undefined;
}

/** Says so if a page that has some content is waiting for more. */
export function findUnfilled({ index }: Page, markdown: string): string | undefined {
  if (markdown.includes(`<!-- ${UNFILLED_MARK}`))
    return `A comment marks where a script adds content. ${RENDER_ADVICE}`;
  // Many a whole page says "Loading" somewhere, so it has to be short, and to declare that part busy.
  const isLoading = (markdown.length > MAX_MARKDOWN_CHARS ? [] : index.byAttribute('aria-busy')).some(
    (part) =>
      part.attributes['aria-busy'] === 'true' &&
      isLoadingNotice(shortText(part, MAX_STRAY_CHARS) ?? '') &&
      !findAncestor(part, isDiscarded),
  );
  return isLoading ? `The page says that a part of it is still loading. ${RENDER_ADVICE}` : undefined;
}

import type { Element } from '../../tree/nodes.js';
import { namesOf } from '../../tree/tags.js';

/** What is not shown, and what a shell has around its empty middle. */
const NOT_OWN = namesOf('head title script style template svg select textarea nav footer button h1');
/** A shell has a few links too. With more than this, the page is an index, and they are its content. */
const FRAME_LINK_CHARS = 300;
const MAX_PLACEHOLDER_CHARS = 300;

const LOADING =
  /^(?:(?:loading|please wait|one moment|initiali[sz]ing)(?:,? [\p{L}\d]+){0,3}\s*(?:\.{2,}|…)|loading|please wait|chargement|cargando|carregando|caricamento|wird geladen|загрузка|読み込み中|加载中|正在加载|로딩 중)[\s.…]*$/iu;
const ASKS_FOR_SCRIPT =
  /\b(?:enabl|activ|aktiv|habilit|ativ|turn|need|requir|disabl|without|allow|support|not available)|включ|有効|启用|开启|활성화/i;

export const isScriptNotice = (text: string) => /\bjavascript\b/i.test(text) && ASKS_FOR_SCRIPT.test(text);

export const isLoadingNotice = (text: string) => text.length <= MAX_PLACEHOLDER_CHARS && LOADING.test(text.trim());

/** Text that stands in for content: "Loading…", or a request for JavaScript. */
export const isPlaceholder = (text: string) =>
  isLoadingNotice(text) || (text.length <= MAX_PLACEHOLDER_CHARS && isScriptNotice(text));

/** A page's own text, without its frame and placeholders. Reading stops soon after `enough` characters. */
export function ownText(root: Element, enough: number): { text: string; isLoading: boolean } {
  let text = '';
  let isLoading = false;
  let linkChars = 0;
  const visit = (element: Element, inLink: boolean): void => {
    for (const child of element.children) {
      if (text.length > enough + 1) return;
      if (child.type === 'element') {
        if (!NOT_OWN.has(child.name)) visit(child, inLink || child.name === 'a');
        continue;
      }
      const words = child.value.trim();
      if (inLink) linkChars += words.length;
      if (!words || (inLink && linkChars <= FRAME_LINK_CHARS)) continue;
      if (isLoadingNotice(words)) isLoading = true;
      else if (words.length > MAX_PLACEHOLDER_CHARS || !isScriptNotice(words))
        text += `${words.slice(0, enough * 4).replace(/\s{2,}|[^\S ]/g, ' ')} `;
    }
  };
  visit(root, false);
  return { text: text.trim(), isLoading };
}

import type { ListedPage } from '../listings/listing.js';
import { Address } from './addresses.js';
import { SKIP_REASONS, type SkipReason } from './reasons.js';

const HUB_TITLE = /^(?:the )?(?:(?:api|user'?s?|reference) )?(?:doc(?:s|umentation)|manual|reference|guides?|api)$/i;

/** Whose word on a page's place counts, best first. */
export const AUTHORITY = { outlineFile: 0, contents: 1, start: 2, page: 3, none: 4 };

export type Fate = 'read' | 'failed' | 'unread' | SkipReason;

/** An address that a call has found, and what became of it. */
export class Entry extends Address {
  title?: string;
  role?: ListedPage['role'];
  /** Other URLs that seem to name it, to try if its own is not found. */
  spellings?: string[];
  /** Links from the start. */
  depth = 1;
  /** How many files and pages list it. */
  mentions = 0;
  /** The most things in it that any one of them names, which tells how much it holds. */
  names = 0;
  /** Its lists were the first to place some page. */
  listsOthers = false;
  place: { authority: number; order: number; parent?: Entry; group?: string } = { authority: AUTHORITY.none, order: 0 };
  /** False for a page that `include` leaves out, which serves only to find others. */
  isWanted = true;
  /** Nothing led to it, so it may well not exist. */
  isGuess = false;
  /** Only a calendar or pager led to it. */
  isEndless = false;
  /** How many pages that differ only in their numbers led to it, one after the other. */
  lookalikes = 0;
  /** Its marks are known to name a version or a language. */
  isEdition = false;
  betterEdition?: Entry;
  /** Absent while it waits to be read. */
  state?: 'read' | 'failed' | SkipReason;
  /** The page that it redirects to, repeats, or is an edition of. */
  movedTo?: Entry;
  failure?: { errorCode: string; error: string };

  settle(state: Entry['state'], movedTo?: Entry): void {
    this.state = state;
    this.movedTo = movedTo;
  }

  /** The one thing that became of it. A guess that led nowhere was never found, and has none. */
  get fate(): Fate | undefined {
    if (this.isGuess && this.state !== 'read') return undefined;
    if (this.state && this.state !== 'read') return this.state;
    if (!this.isWanted) return 'excluded';
    return this.state ?? (this.role === 'copy' ? 'copy' : 'unread');
  }

  get isSkipped(): boolean {
    return this.state !== undefined && this.state in SKIP_REASONS;
  }

  get isShown(): boolean {
    return this.fate === 'read' || this.fate === 'unread';
  }

  get isFolder(): boolean {
    return this.form === 'folder' || this.key === '?';
  }

  get isIndex(): boolean {
    return this.role === 'contents' || this.role === 'keywords';
  }

  /** It seems to lead from a product's home page into its manual. */
  get isHub(): boolean {
    return this.depth === 1 && HUB_TITLE.test(this.title ?? '');
  }

  /** How much its lists say of the site's order. */
  get authority(): number {
    if (this.depth === 0) return AUTHORITY.start;
    return this.role === 'contents' ? AUTHORITY.contents : this.role ? AUTHORITY.none : AUTHORITY.page;
  }

  /** One that nothing names is called after its URL. */
  get label(): string {
    if (this.title !== undefined) return this.title;
    const name = this.key.replace(/^[^?]*\/|\.\w+(?=\?)|\?$/g, '');
    return name.replace(/[-_\s\p{C}]+/gu, ' ').trim() || new URL(this.url).host;
  }
}

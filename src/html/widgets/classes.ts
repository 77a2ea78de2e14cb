/** What a class name suggests an element is. Each widget then checks the structure. */
const PATTERNS = {
  tabList:
    /^(?:.*[-_]|code)?(?:tabs|tabbed-labels|nav-pills|tabs?[-_]*(?:list|nav|buttons|bar|headers?|titles|labels|menu|links|toolbar))$|^tab$/,
  tabPanel: /(?:^|[-_])tab(?:s|bed)?[-_]*(?:pane|panel|content|block|body)(?:$|[-_])|^tabitem|^has-pivot$/,
  code: /^(?:codemirror-code|cm-content|view-lines|ace_text-layer|fragment|mermaid|highlight|hljs|shiki|sourcecode|syntaxhighlighter|prettyprint|programlisting|ltx_lstlisting|code|code-?block|code-snippet|react-code-lines|language-.+)$/,
  math: /^(?:math|arithmatex|katex|math-(?:container|tex|inline|display|block)|js-(?:inline|display)-math|mwe-math-element|latex(?:-rendered)?|tex|mathjax)$/,
  admonition:
    /^(?:admonition(?:block)?|theme-admonition|markdown-alert|starlight-aside|custom-block|(?:[a-z]+-)?callout|notecard|awsdocs-note|alert|book-hint|hint|notice|note|tip|warning|caution|important|danger)$/,
  hidden: /^(?:hidden|d-none|is-hidden|u-hidden|hide|invisible|display-none)$/,
  readerOnly:
    /(?:^|[-_])(?:sr-only|visually-?hidden|screen-?reader(?:-text|-only)?|offscreen|show-for-sr|element-invisible)$/,
  furniture:
    /^(?:mw-editsection|bbcodeblock-expandlink|viewcode-link|srclink|error-behind|playground-try|ltx_listing_data|only-dark|themed(?:component|image)--dark.*|mw-cite-backlink|twoslash-popup-container|material-(?:icons|symbols)(?:-\w+)?|copybutton|zeroclipboard-container|mathjax_preview|line-numbers-(?:wrapper|rows))$/,
  author:
    /^(?:(?:comment|post|message|ipsentry|cauthorpane)[-_]+)?(?:author|(?:big)?user-?name(?:-coloured)?|creator|hnuser|poster|postleft|user-details)$/,
  signature: /^(?:sig|(?:member|type)-signature|code-header|memname)$/,
  sidenote: /^(?:ltx_note|sidenote|marginnote)$/,
  divTable: /^(?:summary-table|ltx_tabular)$/,
  itemMarker: /^(?:ltx_tag_item|fa-(?:check-)?square-o)$/,
  status: /^icon-(?:deprecated|experimental|nonstandard)$/,
  prompt: /^(?:prompt|jp-(?:in|out)putprompt)$/,
  maskedAddress: /^__cf_email__$/,
  styled:
    /^(?:line-through|strike(?:through)?|text-decoration-line-through|(?:d-)?block|structfield|param-head|classifier|ltx_font_(?:bold|italic|typewriter)|(?:d-|inline-)?flex|grid|whitespace-pre-(?:wrap|line))$/,
} as const;

export type ClassKind = keyof typeof PATTERNS;
export const CLASS_KINDS = Object.keys(PATTERNS) as ClassKind[];

const ANY = new RegExp(CLASS_KINDS.map((kind) => PATTERNS[kind].source).join('|'));
const MAX_CLASS_CHARS = 80;
const NONE: readonly ClassKind[] = [];

/** Classifies `class` attributes. A page repeats few of them many times, so the answers are kept. */
export class ClassIndex {
  private readonly byAttribute = new Map<string, readonly ClassKind[]>();
  private readonly byName = new Map<string, readonly ClassKind[]>();

  /** `hiddenNames` are those that the page's own style sheets hide. */
  constructor(hiddenNames: Iterable<string>) {
    for (const name of hiddenNames) this.byName.set(name, [...new Set([...this.kindsOfName(name), 'hidden' as const])]);
  }

  kindsOf(attribute: string | undefined): readonly ClassKind[] {
    if (!attribute) return NONE;
    let kinds = this.byAttribute.get(attribute);
    if (kinds) return kinds;
    kinds = NONE;
    for (const name of attribute.split(/\s+/)) {
      const more = this.kindsOfName(name);
      if (more.length > 0) kinds = kinds.length > 0 ? [...new Set([...kinds, ...more])] : more;
    }
    this.byAttribute.set(attribute, kinds);
    return kinds;
  }

  private kindsOfName(name: string): readonly ClassKind[] {
    let kinds = this.byName.get(name);
    if (kinds) return kinds;
    const lowerCase = name.toLowerCase();
    const isKnown = name.length <= MAX_CLASS_CHARS && ANY.test(lowerCase);
    kinds = isKnown ? CLASS_KINDS.filter((kind) => PATTERNS[kind].test(lowerCase)) : NONE;
    this.byName.set(name, kinds);
    return kinds;
  }
}

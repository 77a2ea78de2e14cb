// What the names that a page gives an element suggest it is for. Structure has to bear them out.
import type { Element } from '../../tree/nodes.js';
import type { Vocabulary } from '../vocabulary.js';

/** The words of classes, ids and the like, and after `<` the tags, that give each role. */
const WORDS = {
  person: `author autor auteur user nick profile postprofile poster creator member person commenter byline vcard fn authi
    postleft pseudo`,
  name: 'name fn nick pseudo hnuser',
  /** About a person, but not their name. */
  detail: `title rank count group avatar posts location status badge badges role level rep reputation joined stat stats
    flair extra extras banner karma label`,
  /** Names people other than the author. */
  others: `edit edited editor lastedit lastedited lastpost lastposter modified likes liked likers reaction reactions thanks
    thanked voters mention replyto`,
  signature: 'signatur sig sign sigs postsig',
  body: 'body content text txt message msg prose cooked md markdown copy',
  post: `post blockpost forumpost postbit postcontainer postwrapper posting postrow message msg reply answer question
    comment comtr beitrag`,
  comment: 'comment comments commentlist comtr',
  replies: 'child children replies nested subthread subcomment subcomments',
  score: 'score vote votes upvote upvotes upvoter votecount voting points',
  accepted: 'accepted solution bestanswer bestreply isanswer correctanswer',
  date: '<time date time timestamp relativetime timeago age created published posted',
  controls: `<button <select <nav action actions actionbar button buttons btn control controls toolbar tools menu share
    dropdown popover tooltip pagination ad ads advert`,
  attachment: 'attach poll gallery',
  title: 'title subject headline',
  /** These repeat as posts do. */
  elsewhere: `<aside side sidebar related similar recommended trending testimonial testimonials review reviews excerpt
    teaser snippet`,
  quote: '<blockquote <cite quote blockquote bbcodequote quotebox quotecontent quoteheader cite',
  heading: '<h1 <h2 <h3 <h4 <h5 <h6',
  bold: '<b <strong',
  code: '<pre <code <tt',
  link: '<a',
  /** Out of sight until a script shows it. */
  hidden: '',
};

export const Role = {} as Record<keyof typeof WORDS, number>;
const BY_WORD = new Map<string, number>();
for (const [bit, [role, words]] of Object.entries(WORDS).entries()) {
  Role[role as keyof typeof WORDS] = 1 << bit;
  for (const word of words.split(/\s+/)) BY_WORD.set(word, (BY_WORD.get(word) ?? 0) | (1 << bit));
}

/** The words that count inside a longer one too, as in `postauthor` and `bigusername`. */
const STEMS =
  /author(?!i[sz])|autor|auteur|user|nick|rank|avatar|signatur|^(?:attach|advert|postbit|profile)|(?:name|title|count|group|body|content|te?xt|message|msg|date|subject|headline)$/g;
const PHRASES = /(best|is|correct|reply).?(answer|reply|to)(?![a-z])/;
/** A state, as in `has-signature`; a layout utility; or a whole post tagged with its author, for style sheets. */
const NO_ROLE =
  /(?<![a-z])(?:has|no[tn]?|with(?:out)?|can|hide|show|un)(?![a-z])|:|^(?:(?:text|content|justify|align|place|user-select|font|bg|border|fc|fs|comment-author|(?:user|author)-id)-|(?:byuser|bypostauthor|topic-author)$)/;
const HIDING_CLASS = /^(?:hidden|hide|d-none|is-hidden|invisible)$/;
const SHOWN_AT_SOME_WIDTH = /:(?:block|flex|inline)|\bd-[a-z]{2}-(?!none)/;
const NAMING_ATTRIBUTES = new Set(['class', 'id', 'itemprop', 'data-role', 'data-testid', 'component', 'slot', 'rel']);
const MAX_NAME_CHARS = 80;

export const PROFILE_ADDRESS =
  /(?:^|[/?])(?:members?|u|users?|profiles?|profil|people|mitglied(?:er)?|benutzer|membres?|author|space-uid)[/-][^/]|(?:member|profile|user)(?:\.php)?\?|viewprofile|action=profile|[?&;](?:uid|userid|user)=|\/[@~][\w.-]+\/?$/i;

/** The author that a post names in an attribute. */
export function declaredAuthor({ attributes }: Element): string | undefined {
  const name = (attributes['data-author'] ?? attributes.author ?? attributes['data-username'])?.trim();
  return name && name.length <= MAX_NAME_CHARS && !/^\d+$/.test(name) ? name : undefined;
}

function readName(text: string): number {
  if (HIDING_CLASS.test(text)) return Role.hidden;
  const name = text.replace(/[a-z](?=[A-Z])|[A-Z](?=[A-Z][a-z])/g, '$&-').toLowerCase();
  if (text.length > MAX_NAME_CHARS || NO_ROLE.test(name)) return 0;
  let roles = BY_WORD.get(PHRASES.exec(name)?.slice(1).join('') ?? '-') ?? 0;
  let last = 0;
  for (const word of name.match(/[a-z]+/g) ?? []) {
    last = BY_WORD.get(word) ?? 0;
    for (const stem of word.match(STEMS) ?? []) last |= BY_WORD.get(stem) ?? 0;
    roles |= last;
  }
  // `usertext` and `user-content` are what a user wrote, and `message-user` is no message.
  return roles & Role.person ? roles & (last & Role.body ? ~Role.person : ~(Role.body | Role.post)) : roles;
}

function rolesOfName(text: string, names: Vocabulary): number {
  const name = names.read(text);
  if (name.roles !== undefined) return name.roles;
  let roles = 0;
  for (const part of name.parts) roles |= part === text ? readName(text) : rolesOfName(part, names);
  name.roles = roles & Role.hidden && SHOWN_AT_SOME_WIDTH.test(name.text) ? roles & ~Role.hidden : roles;
  return name.roles;
}

export function rolesOf({ name, attributes }: Element, names: Vocabulary): number {
  let roles = name.includes('-') ? rolesOfName(name, names) : (BY_WORD.get(`<${name}`) ?? 0);
  for (const key in attributes) {
    const value = attributes[key] ?? '';
    // Ids that differ only in a number are read once.
    if (NAMING_ATTRIBUTES.has(key)) roles |= rolesOfName(key === 'id' ? value.replace(/\d+/g, '0') : value, names);
    else if (key === 'hidden' || (key === 'style' && /display: ?none/.test(value))) roles |= Role.hidden;
    else if (key === 'itemtype' && /Comment|Answer|Question|ForumPosting/.test(value)) roles |= Role.post;
  }
  if (name !== 'a' || attributes.href === undefined) return roles & ~Role.link;
  const isProfile = attributes['data-hovercard-type'] === 'user' || PROFILE_ADDRESS.test(attributes.href);
  return isProfile ? roles | Role.person | Role.name : roles;
}

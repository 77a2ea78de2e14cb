import { writePosts } from '../../html/threads/write.js';
import { textOf } from '../../tree/nodes.js';
import { findOutermost, hasClass } from '../../tree/search.js';
import { parseFeed } from '../formats/feed.js';
import { type Adapter, unexpected } from './adapter.js';
import { compose, element, linkTo } from './compose.js';

/** The most that Reddit puts in a feed. */
const LIMIT = 500;
const LACKS = `Reddit's feed has no scores and does not say which comment answers which. It may leave out deep or collapsed comments, and any past ${LIMIT}.`;

export const reddit: Adapter = (job, requests) => {
  const { post, comment } = job.groups;
  const sourceUrl = `https://www.reddit.com/comments/${post}/${comment ? `_/${comment}/` : ''}.rss?limit=${LIMIT}`;
  const entries = parseFeed(requests.text(sourceUrl, 'application/atom+xml, */*;q=0.8'), sourceUrl)?.entries ?? [];
  const [first] = entries;
  if (!first?.id?.startsWith('t3_')) throw unexpected();
  const posts = entries.map(({ id = '', author, date, link, content }) => {
    // Around the text stand a thumbnail, the byline again, and what a post links to.
    const text = findOutermost(content, (part) => hasClass(part, 'md'));
    const [anchor] = findOutermost(content, (part) => part.name === 'a' && textOf(part) === '[link]').slice(-1);
    const href = id.startsWith('t3_') && anchor?.attributes.href !== link && anchor?.attributes.href;
    const body = [...(href ? [element('p', [linkTo(href)])] : []), ...text];
    return {
      author: author?.replace(/^\/u\//, ''),
      time: date?.slice(0, 10),
      ids: [id, id.slice(3)],
      body: body.length > 0 || anchor ? body : [content],
    };
  });
  const warnings = [
    LACKS,
    comment && "The link names one comment, so only its branch was asked for. Read the post's URL for the rest.",
  ];
  return { sourceUrl, document: compose({ title: first.title, content: writePosts(posts), warnings }, job, 'feed') };
};

import * as z from 'zod';
import type { PostData } from '../../html/threads/write.js';
import { counted } from '../../text/counted.js';
import { type Adapter, attempt, RouteFailure } from './adapter.js';
import { describeThread, fromHtml, plainText } from './compose.js';

/** The most items in a page, and the most ids in a request. */
const PAGE_SIZE = 100;
const QUOTA_SPENT = "The day's quota of API requests from this address is spent.";

const post = z.object({
  body: z.string(),
  score: z.number(),
  creation_date: z.number().max(1e11),
  owner: z.object({ display_name: z.string().optional() }).optional(),
  content_license: z.string().optional(),
});
const answer = post.extend({ answer_id: z.number(), is_accepted: z.boolean().optional() });
const comment = post.extend({ comment_id: z.number(), post_id: z.number() });
const question = post.extend({
  question_id: z.number(),
  title: z.string(),
  tags: z.array(z.string()).default([]),
  answer_count: z.number().default(0),
  closed_reason: z.string().optional(),
});

const dataOf = ({ owner, creation_date, score, body }: z.infer<typeof post>): PostData => ({
  author: owner?.display_name && plainText(owner.display_name),
  time: new Date(creation_date * 1000).toISOString().slice(0, 10),
  score,
  body: [fromHtml(body)],
});

/** The API answers HTTP 400 to all that it refuses, and gives the reason in the body. */
function explained(failure: RouteFailure): RouteFailure {
  const seconds = /more requests available in (\d+) seconds/.exec(new TextDecoder().decode(failure.details.said))?.[1];
  if (!seconds) return failure;
  const minutes = Math.ceil(Number(seconds) / 60);
  return new RouteFailure(
    `${minutes > 10 ? QUOTA_SPENT : 'It is throttled.'} Try again in ${counted(minutes, 'minute')}.`,
  );
}

export const stackExchange: Adapter = (job, requests) => {
  const urlOf = (path: string) => `https://api.stackexchange.com/2.3/${path}?site=${job.groups.site}&filter=withbody`;
  let isQuotaSpent = false as boolean;

  /** Adds every page of a list to `items`, so that they hold what came before a failure. */
  function list<Item>(url: string, item: z.ZodType<Item>, items: Item[] = []): Item[] {
    const wrapper = z.object({
      items: z.array(item),
      has_more: z.boolean().optional(),
      quota_remaining: z.number().optional(),
      backoff: z.number().optional(),
    });
    for (let page = 1; ; page++) {
      if (isQuotaSpent) throw new RouteFailure(QUOTA_SPENT);
      const reply = attempt(() => requests.json(`${url}&pagesize=${PAGE_SIZE}&page=${page}`, wrapper));
      if (reply instanceof RouteFailure) throw explained(reply);
      requests.backoffMs = (reply.backoff ?? 0) * 1000;
      isQuotaSpent = reply.quota_remaining === 0;
      items.push(...reply.items);
      if (!reply.has_more) return items;
    }
  }

  const id =
    job.groups.question ??
    list(urlOf(`answers/${job.groups.answer}`), z.object({ question_id: z.number() }))[0]?.question_id;
  const sourceUrl = urlOf(`questions/${id}`);
  const [asked] = id ? list(sourceUrl, question) : [];
  if (!asked)
    throw new RouteFailure('The Stack Exchange API has no such post. It may have been deleted.', { status: 404 });

  const listed: z.infer<typeof answer>[] = [];
  const comments: z.infer<typeof comment>[] = [];
  const failure = attempt(() => {
    if (asked.answer_count > 0) list(`${urlOf(`questions/${id}/answers`)}&sort=votes`, answer, listed);
    const ids = [...new Set([id, ...listed.map(({ answer_id }) => answer_id)])];
    while (ids.length > 0) {
      list(
        `${urlOf(`posts/${ids.splice(0, PAGE_SIZE).join(';')}/comments`)}&sort=creation&order=asc`,
        comment,
        comments,
      );
    }
    return undefined;
  });

  const repliesTo = (postId: number) =>
    comments
      .filter(({ post_id }) => post_id === postId)
      .map((reply) => ({
        ...dataOf(reply),
        score: reply.score || undefined,
        ids: [`comment${reply.comment_id}_${postId}`],
      }));
  // A vote between two pages can repeat an answer. The one that the link names comes first.
  const isLinked = ({ answer_id }: z.infer<typeof answer>) => Number(String(answer_id) === job.groups.answer);
  const answers = [...new Map(listed.map((one) => [one.answer_id, one])).values()].sort(
    (a, b) => isLinked(b) - isLinked(a),
  );
  const posts: PostData[] = [
    { ...dataOf(asked), ids: ['question'], replies: repliesTo(asked.question_id) },
    ...answers.map((one) => ({
      ...dataOf(one),
      accepted: one.is_accepted,
      ids: [`${one.answer_id}`, `answer-${one.answer_id}`],
      replies: repliesTo(one.answer_id),
    })),
  ];

  const missing = asked.answer_count - answers.length;
  const gap = [
    missing > 0 && `${missing} of ${counted(asked.answer_count, 'answer')}`,
    failure && `${comments.length ? 'some' : 'all'} comments`,
  ]
    .filter(Boolean)
    .join(' and ');
  if (gap) (posts.at(-1) as PostData).gaps = [gap];
  const hasLinked = answers.some(isLinked);
  const isGone = job.groups.answer && !hasLinked && 'The thread no longer has the answer that the link names.';
  const warnings = failure ? [] : [isQuotaSpent && QUOTA_SPENT, isGone];
  const licences = new Set([asked, ...answers, ...comments].flatMap(({ content_license }) => content_license ?? []));
  const about = [
    `${counted(asked.answer_count, 'answer')}${hasLinked ? ', the linked one first' : ''}`,
    asked.closed_reason && `Closed: ${plainText(asked.closed_reason)}`,
    asked.tags.length > 0 && `Tags: ${plainText(asked.tags.join(', '))}`,
    licences.size > 0 && `Licence: ${[...licences].sort().join(', ')}`,
  ];
  const title = plainText(asked.title);
  return { sourceUrl, document: describeThread({ title, about, posts, gap, failure, warnings }, job) };
};

import { convertHtml } from 'pagewell';
import { describe, expect, test } from 'vitest';
import { paragraphs } from '../support/pages.js';

const POSTS = [
  ['user_a', '2024-05-06', 'The pump stops after ten minutes, and the log names no reason for it at all.'],
  ['user_b', '2024-05-07', 'Clean the inlet filter first, since a blocked one trips the thermal switch.'],
  ['user_a', '2024-05-08', 'Thanks!'],
  ['user_c', '2024-05-09', 'The same happened here, and a new capacitor was what finally cured it.'],
];
const TITLE = 'Pump stops after ten minutes';
const convert = (body, { url = 'https://example.com/forum/threads/pump.12/', ...options } = {}) =>
  convertHtml(`<title>${TITLE}</title><nav><a href="/">Home</a></nav><h1>${TITLE}</h1>${body}`, { url, ...options });
const each = (write) => POSTS.map(([name, date, text], n) => write({ name, date, text, id: 100 + n })).join('');
const THREAD = `# ${TITLE}\n${POSTS.map(([name, date, text]) => `\n## ${name} · ${date}\n\n${text}\n`).join('')}`;
const CARD = '<div>Senior Member</div><div>Join Date: Jun 2019</div><div>Posts: 701</div>';
const RANKS = ['Old Hand', 'Pump Whisperer', 'Old Hand', 'Still Learning'];

const LAYOUTS = {
  'cards with signatures and buttons': each(
    ({ name, date, text, id }) => `<article class="message" id="post-${id}"><div class="message-user">
      <a class="username" href="/members/${name}">${name}</a>${CARD}</div><time datetime="${date}">${date}</time>
      <div class="message-body">${text}</div><div class="signature">Sent from the workshop of ${name}</div>
      <div class="actions"><a href="/reply">Reply</a><a href="/report">Report</a></div></article>`,
  ),
  'tables in a wrapper that is named for editing': each(
    ({ name, date, text, id }) => `<div id="edit${id}"><table id="post${id}"><tr><td class="thead">${date}</td></tr>
      <tr><td class="alt2"><a class="bigusername" href="member.php?u=1">${name}</a>${CARD}</td>
      <td class="alt1"><div id="post_message_${id}">${text}</div></td></tr></table></div>`,
  ),
  'unlinked names above ranks that members choose': each(
    ({ name, date, text, id }) => `<article id="comment-${id}"><aside class="authorPane"><h3 class="authorPane_author">
      <span class="group-${name}">${name}</span></h3><ul class="authorPane_info"><li>${RANKS[id - 100]}</li></ul></aside>
      <time>${date}</time><div data-role="commentContent">${text}</div></article>`,
  ),
  'dates in rows of their own': each(
    ({ name, date, text, id }) => `<div class="reply-header" id="post-${id}"><span class="date">${date}</span></div>
      <div><div class="reply-author"><a href="/users/${name}">${name}</a></div><div class="reply-content">${text}</div></div>`,
  ),
};

describe('every post stands under its author and date, and nothing else stays', () => {
  test.each(Object.entries(LAYOUTS))('%s', (_, body) => {
    const { markdown, headings } = convert(body);
    expect(markdown).toBe(THREAD);
    expect(headings[2].ids[0]).toMatch(/101$/);
  });
});

test('the titles of the columns are no posts', () => {
  const titles = '<li><div class="reply-author">Author</div><div class="reply-content">Posts</div></li>';
  const { headings } = convert(`<ul>${titles}<li>${LAYOUTS['dates in rows of their own']}</li>${titles}</ul>`);
  expect(headings.slice(1).map(({ text }) => text)).toEqual(POSTS.map(([name, date]) => `${name} · ${date}`));
});

test('full mode keeps what surrounds the posts', () => {
  const { markdown } = convert(LAYOUTS['cards with signatures and buttons'], { mode: 'full' });
  expect(markdown).toContain('## user_b · 2024-05-07');
  expect(markdown).toContain('Sent from the workshop of user_b');
});

test('answers have their score, the accepted mark and their comments, and an editor is no author', () => {
  const signature = (action, name, date) =>
    `<div class="post-signature"><div>${action} <span class="relativetime" title="${date} 10:00:00Z">${date}</span></div>
     <div class="user-details"><a href="/users/1/${name}">${name}</a></div></div>`;
  const comment = (name, text) =>
    `<li class="comment"><span class="comment-copy">${text}</span> <a class="comment-user" href="/users/2/${name}">${name}</a></li>`;
  const answer = ([name, date, text], votes, more = '', classes = '') =>
    `<div class="answer${classes}" id="answer-${votes}"><div class="vote-count">${votes}</div><div class="post-body"><p>${text}</p></div>
     ${signature('edited', 'editor_x', '2025-01-01')}${signature('answered', name, date)}${more}</div>`;
  const comments = `<div class="comments"><ul>${comment('user_d', 'Which filter do you mean, the coarse one?')}
    ${comment('user_b', 'Yes, the coarse one behind the cap.')}</ul><a href="#">Show 5 more comments</a></div>`;
  const { markdown, warnings } = convert(answer(POSTS[1], 41, comments, ' accepted-answer') + answer(POSTS[3], 2), {
    url: 'https://example.com/questions/12/pump',
  });
  expect(markdown.split('\n').filter((line) => /#|Not on/.test(line))).toEqual([
    `# ${TITLE}`,
    '## user_b · 2024-05-07 · 41 votes · accepted',
    '- ### user_d',
    '- ### user_b',
    '*Not on this page: Show 5 more comments*',
    '## user_c · 2024-05-09 · 2 votes',
  ]);
  expect(warnings).toEqual([expect.stringContaining('"Show 5 more comments"')]);
});

test('an opening post that is signed beside the title is a post too', () => {
  const opening = `<div><a class="author" href="/profile/user_e">user_e</a> <time>2024-05-01</time></div>
    <div class="question__body"><p>What do you check first when a pump keeps stopping?</p></div>`;
  expect(convert(opening + LAYOUTS['cards with signatures and buttons']).markdown).toContain(
    '## user_e · 2024-05-01\n\nWhat do you check first',
  );
});

const post = ([name, date, text], { classes = '', before = '', after = '' } = {}) =>
  `<div class="post ${classes}"><div class="post-header"><a class="username" href="/users/${name}">${name}</a>
   <time>${date}</time></div>${before}<div class="post-body"><p>${text}</p></div>${after}</div>`;
const bylines = (body, options) =>
  convert(body, options)
    .headings.slice(1)
    .map(({ text }) => text);
const BYLINES = POSTS.map(([name, date]) => `${name} · ${date}`);

describe('the accepted mark', () => {
  const marked = (...marks) => POSTS.map((one, n) => post(one, { before: marks[n] })).join('');
  const MARK = '<div class="accepted-answer-indicator" aria-label="Accepted">✓</div>';

  test.each(['class="answer-mark d-none"', 'class="answer-mark" hidden', 'class="answer-mark" style="display:none"'])(
    'is not read from an element with %s',
    (hiding) => {
      expect(bylines(marked('', MARK, '', `<div ${hiding}>${MARK}</div>`))).toEqual(
        BYLINES.with(1, `${BYLINES[1]} · accepted`),
      );
    },
  );

  test('on two answers leaves the page as it was', () => {
    const { markdown } = convert(marked('', MARK, '', MARK));
    expect(markdown).not.toMatch(/^## /m);
    for (const [name, date, text] of POSTS) expect(markdown).toMatch(new RegExp(`${name}.*${date}[^]*${text}`));
  });

  test('on the question too is that of its answer', () => {
    expect(bylines(marked(MARK, MARK))).toEqual(BYLINES.with(1, `${BYLINES[1]} · accepted`));
  });
});

test('comments that are set like the answers nest in them', () => {
  const text = (words) => `<div itemprop="text"><p>${words}</p></div>`;
  const signed = (name, date) => `<a href="/users/${name}">${name}</a> <time>${date}</time>`;
  const comment = (n) =>
    `<div itemprop="comment">${signed(`user_${n}`, '2024-06-01')}${text(`This helped me with pump number ${n} as well.`)}</div>`;
  const answer = ([name, date, words], ...comments) =>
    `<div class="answer">${text(words)}<div>${signed(name, date)}</div><div>${comments.map(comment).join('')}</div></div>`;
  const { headings } = convert(answer(POSTS[1], 1, 2) + answer(POSTS[3], 3));
  expect(headings.slice(1).map(({ level, text }) => `${level} ${text.split(' ')[0]}`)).toEqual([
    '2 user_b',
    '3 user_1',
    '3 user_2',
    '2 user_c',
    '3 user_3',
  ]);
});

describe('a post comes once', () => {
  const all = POSTS.map((one) => post(one)).join('');
  test.each([
    ['when it is pinned', post(POSTS[0]) + all],
    ['when a preview repeats it', `<div class="lead"><p>${POSTS[0][2]}</p></div>${all}`],
    ['when the thread comes again without dates', all + POSTS.map(([name, , text]) => post([name, '', text])).join('')],
  ])('%s', (_, body) => expect(convert(body).markdown).toBe(THREAD));

  test('when it is the best answer, and then in its place', () => {
    const [question, ...answers] = POSTS.map((one) => post(one));
    const best = post(POSTS[3], { classes: 'best-answer' });
    expect(bylines(question + best + answers.join(''))).toEqual(BYLINES.with(3, `${BYLINES[3]} · accepted`));
  });
});

test('a sentence beside the text stays, and so does a name that may break across lines', () => {
  const notice = 'Moved here from another board, since it is about pumps and not hoses.';
  const body = POSTS.map((one, n) => post(one, { after: n === 1 ? `<div>${notice}</div>` : '' })).join('');
  const { markdown } = convert(body.replace('>user_b<', '>user<wbr>_b<'));
  expect(markdown).toContain(`## ${BYLINES[1]}\n\n${POSTS[1][2]}\n\n${notice}`);
});

test('a short remark under a post stays with its author, whatever its markup', () => {
  const after = '<div class="x1"><p>Never do this.</p><a href="/users/user_d">user_d</a></div>';
  const { markdown } = convert(POSTS.map((one, n) => post(one, { after: n === 1 ? after : '' })).join(''));
  expect(markdown).toMatch(/Never do this\.\s+\[user_d\]/);
});

test('posts that differ only in a sign or a picture both stay', () => {
  const again = (text) => post(['user_b', '2024-05-10', `Here is the check that the controller makes: ${text}`]);
  const endings = ['a == b', 'a != b', '<img src="/1.png" alt="Plan">', '<img src="/2.png" alt="Plan">'];
  expect(bylines(POSTS.map((one) => post(one)).join('') + endings.map(again).join(''))).toHaveLength(8);
});

test('a subject that links to another site keeps its address', () => {
  const subject = '<div><a class="title" href="https://example.org/pumps">Why small pumps overheat</a></div>';
  const { markdown } = convertHtml(subject + POSTS.map((one) => post(one)).join(''), {
    url: 'https://example.com/item?id=1',
  });
  expect(markdown).toMatch(/^# Why small pumps overheat\n\n<https:\/\/example.org\/pumps>\n\n## user_a/);
});

test('a link is the opening post, with who sent it and its score', () => {
  const story = `<div><div><a class="upvoter" href="/login">49</a></div><div>
    <a class="title" href="https://example.org/pumps">Why small pumps overheat</a>
    <div>via <a href="/~user_e">user_e</a> <time>2024-05-01</time> | <a href="#all">4 comments</a></div></div></div>`;
  const { markdown } = convertHtml(story + POSTS.map((one) => post(one)).join(''), { url: 'https://example.com/s/1' });
  expect(markdown).toMatch(
    /^# Why small pumps overheat\n\n## user_e · 2024-05-01 · 49 votes\n\n<https:\/\/example.org\/pumps>\n\n## user_a/,
  );
});

describe('no thread is', () => {
  const bylinesOf = ({ headings }) => headings.filter(({ text }) => text.includes(' · '));

  test('a list of links with who sent them', () => {
    const rows = each(
      ({
        name,
        date,
        text,
        id,
      }) => `<tr class="story"><td>${id}.</td><td class="title"><a href="/${id}">${text} (${id})</a></td></tr>
        <tr><td></td><td>by <a class="user" href="user?id=${name}">${name}</a> <span class="age">${date}</span></td></tr>`,
    );
    expect(bylinesOf(convert(`<table>${rows}</table>`, { url: 'https://example.com/new' }))).toEqual([]);
  });

  const BOARDS = ['Announcements', 'Pumps', 'Filters and hoses', 'For sale'];
  const SUBJECTS = ['Welcome, and the rules', 'Pump hums', 'Which mesh for a pond with koi?', 'Selling two impellers'];
  const user = (name) => `<a class="username" href="/members/${name}">${name}</a>`;
  const LISTINGS = {
    'boards in a list of terms': ({ name, date, text, id }, n) => `<li class="row"><dl><dt><div class="list-inner">
      <a class="forumtitle" href="viewforum.php?f=${id}">${BOARDS[n]}</a><br>${text}</div></dt><dd class="topics">${7 * id}</dd>
      <dd class="lastpost"><a href="viewtopic.php?p=${id}#p${id}">Re: ${SUBJECTS[n]}</a> by ${user(name)} ${date}</dd></dl></li>`,
    'boards in a table': (
      { name, date, text, id },
      n,
    ) => `<table><tr><td class="alt1"><div><a href="forumdisplay.php?f=${id}">
      <strong>${BOARDS[n]}</strong></a></div><div class="smallfont">${text}</div></td><td class="alt2"><div>by ${user(name)}</div>
      <div>${date}</div></td><td>${7 * id}</td></tr></table>`,
    'topics with their starter first': (
      { name, date, id },
      n,
    ) => `<div class="item" data-author="${name}"><div>${user(name)}</div>
      <div class="item-main"><a href="/threads/${id}/">${SUBJECTS[n]}</a></div><time>${date}</time>
      <dl><dt>Replies</dt><dd>${7 * id}</dd></dl></div>`,
    'topics with an excerpt': ({ name, date, text, id }, n) => `<div class="topic"><span class="tag">Label ${n}</span>
      <a href="/t/${id}">${SUBJECTS[n]}</a><div class="text">${text}</div>${user(name)} <time>${date}</time> <b>${7 * id}</b></div>`,
  };
  test.each(Object.entries(LISTINGS))('%s', (_, write) => {
    const rows = each((post) => write(post, post.id - 100));
    const page = convert(rows, { url: 'https://example.com/forum/index.php', mode: 'full' });
    expect(page.headings.map(({ text }) => text)).toEqual([TITLE]);
    expect(convert(rows, { url: 'https://example.com/forum/index.php' }).markdown).toContain('707');
  });

  test("a manual's entries, even at a forum's address", () => {
    const member = (
      first,
      second,
    ) => `<section class="member"><h3 id="${first}${second}"><span>${first}<wbr>${second}</span></h3>
      <div class="signature">${first}${second}?: number</div><div class="comment"><p>The ${first} that ${second} may be.</p></div></section>`;
    const { headings } = convert(member('max', 'Retries') + member('max', 'Timeout') + member('min', 'Timeout'));
    expect(headings.map(({ text }) => text)).toEqual([TITLE, 'maxRetries', 'maxTimeout', 'minTimeout']);
  });

  test('a manual that links to its user guide', () => {
    const note = ({ text, id }) =>
      `<div class="note"><p>See <a href="/user-guide/${id}">part ${id}x</a> before you start on this one.</p><p>${text}</p></div>`;
    expect(convert(each(note)).headings).toHaveLength(1);
  });

  test('a list of settings with the version that added each', () => {
    const setting = ({ text, id }) =>
      `<div class="directive"><h2><a href="#s${id}">Setting${id}</a></h2><div>2.4.${id - 70}</div><p>${text}</p></div>`;
    expect(bylinesOf(convert(each(setting)))).toEqual([]);
  });

  test.each([
    ['with comments', `<article>${paragraphs(12)}</article>${LAYOUTS['cards with signatures and buttons']}`],
    [
      'that says it is one',
      `<script type="application/ld+json">{"@type": "BlogPosting"}</script>${POSTS.map((one) => post(one)).join('')}`,
    ],
    ['that is set like its comments', [POSTS[0].with(2, paragraphs(60)), ...POSTS].map((one) => post(one)).join('')],
  ])('an article %s', (_, body) => {
    expect(bylinesOf(convert(body, { url: 'https://example.com/blog/pump' }))).toEqual([]);
  });
});

test("a forum's empty shell needs JavaScript", () => {
  const html =
    '<title>Forum</title><section id="d-splash"><div class="dots"></div></section><section id="main"></section>';
  expect(convertHtml(html).warnings.at(-1)).toContain('needs-javascript');
});

test("a member's card and the text beside it are not two posts", () => {
  const single = (classes) => `<article class="message" data-author="user_a"><div class="message-inner">
    <div class="message-cell message-cell--user"><a class="username" href="/members/user_a">user_a</a>
    <div>Pump Whisperer of the Northern Lowlands</div></div>
    <div class="message-cell message-cell--main"><time>2024-05-06</time><div class="${classes}">
    <a href="https://news.example/author/writer_x">writer_x</a>${paragraphs(4)}</div></div></div></article>`;
  const { markdown } = convert(single(''));
  expect(markdown).not.toMatch(/^#+ (?:writer_x|2024)/m);
  expect(markdown).toContain('user_a');
  expect(bylines(single('message-body'))).toEqual([BYLINES[0]]);
});

describe('a number beside each post', () => {
  const numbered = (name, numbers) =>
    POSTS.map((one, n) => post(one, { before: `<div><a class="${name}" href="/login">${numbers[n]}</a></div>` })).join(
      '',
    );
  const SCORES = [10, 8, 12, 3];

  test('is its score on the link that votes', () => {
    expect(bylines(numbered('upvoter', SCORES))).toEqual(BYLINES.map((byline, n) => `${byline} · ${SCORES[n]} votes`));
  });

  test('stays, and is not called a score, under a name that is not known', () => {
    const { markdown } = convert(numbered('tally', SCORES));
    for (const [n, score] of SCORES.entries()) expect(markdown).toContain(`## ${BYLINES[n]}\n\n[${score}]`);
  });

  test('goes if it only numbers the posts', () => {
    expect(convert(numbered('tally', [1, 2, 3, 4])).markdown).toBe(THREAD);
  });
});

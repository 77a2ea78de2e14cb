export const sentence = (n) =>
  `Paragraph ${n} explains one more detail of the broker, in plain words and at some length.`;

export const paragraphs = (count, from = 0) =>
  Array.from({ length: count }, (_, index) => `<p>${sentence(from + index)}</p>`).join('\n');

export const page = (title, content, head = '') => `<!doctype html>
<html lang="en"><head><meta charset="utf-8"><title>${title}</title>${head}</head>
<body><nav><a href="/">Home</a> <a href="/pricing">Pricing plans</a></nav>
<main><h1>${title}</h1>${content}</main>
<footer><a href="/legal">Legal notices</a></footer><script>track()</script></body></html>`;

/** A route that never answers, with promises for its first request arriving and for that request being dropped. */
export function hangingRoute() {
  let arrive;
  let drop;
  const arrived = new Promise((resolve) => {
    arrive = resolve;
  });
  const dropped = new Promise((resolve) => {
    drop = resolve;
  });
  const route = (_request, response) => {
    response.on('close', drop);
    arrive();
  };
  return { route, arrived, dropped };
}

export const delayed = (ms, html) => (_request, response) =>
  setTimeout(() => response.writeHead(200, { 'content-type': 'text/html' }).end(html), ms);

export const redirectTo = (location) => (_request, response) => response.writeHead(302, { location }).end();

import { once } from 'node:events';
import { createServer } from 'node:http';

/**
 * A loopback web server. A route is an HTML string or a `(request, response)` handler, and `routes` may change later.
 */
export async function startOrigin(routes = {}) {
  const requests = [];
  const server = createServer((request, response) => {
    requests.push({ path: request.url, headers: request.headers });
    const route = routes[request.url] ?? routes[request.url.split('?')[0]];
    if (typeof route === 'function') route(request, response);
    else if (route === undefined) response.writeHead(404).end('Not found');
    else respond('text/html; charset=utf-8', route)(request, response);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const { port } = server.address();
  return {
    server,
    port,
    routes,
    requests,
    url: (path = '/') => `http://127.0.0.1:${port}${path}`,
    hits: (path) => requests.filter((request) => request.path === path).length,
    close() {
      server.closeAllConnections();
      return new Promise((resolve) => server.close(resolve));
    },
  };
}

export const respond =
  (type, body, headers = {}) =>
  (_request, response) =>
    response.writeHead(200, { 'content-type': type, ...headers }).end(body);

import { once } from 'node:events';
import { createServer, request as forward } from 'node:http';
import { createServer as createTlsServer } from 'node:https';
import { connect } from 'node:net';

/**
 * A loopback proxy. Whatever host is asked for, it goes only to the loopback ports in `httpPort` and `httpsPort`.
 * With `login` it wants those credentials, and with `refuse` it answers that status. All four may change later.
 */
export async function startProxy({ certificate, ...options } = {}) {
  const proxy = { ...options, requests: [] };
  const sockets = new Set();
  const server = certificate ? createTlsServer(certificate) : createServer();

  function admit({ method, url, headers }) {
    proxy.requests.push({ method, target: url, headers });
    const expected = proxy.login && `Basic ${Buffer.from(proxy.login).toString('base64')}`;
    return expected && headers['proxy-authorization'] !== expected ? 407 : (proxy.refuse ?? 200);
  }

  server.on('connection', (socket) => sockets.add(socket.on('error', () => {})));
  server.on('request', (request, response) => {
    const status = admit(request);
    if (status !== 200) return response.writeHead(status, { 'proxy-status': 'test; error=http_request_denied' }).end();
    const { pathname, search } = new URL(request.url);
    const { 'proxy-authorization': _login, ...headers } = request.headers;
    const target = { host: '127.0.0.1', port: proxy.httpPort, path: pathname + search, headers, agent: false };
    const onward = forward({ ...target, method: request.method }, (reply) =>
      reply.pipe(response.writeHead(reply.statusCode, reply.headers)),
    );
    request.pipe(onward.on('error', () => response.destroy()));
  });
  server.on('connect', (request, socket) => {
    const status = admit(request);
    if (status !== 200) return socket.end(`HTTP/1.1 ${status} No\r\nContent-Length: 0\r\n\r\n`);
    const onward = connect(proxy.httpsPort, '127.0.0.1', () => {
      socket.write('HTTP/1.1 200 OK\r\n\r\n');
      socket.pipe(onward).pipe(socket);
    });
    sockets.add(onward.on('error', () => socket.destroy()));
  });

  await once(server.listen(0, '127.0.0.1'), 'listening');
  return Object.assign(proxy, {
    address: `127.0.0.1:${server.address().port}`,
    close() {
      for (const socket of sockets) socket.destroy();
      return new Promise((resolve) => server.close(resolve));
    },
  });
}

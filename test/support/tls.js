import { generateKeyPairSync, randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { createSecureServer } from 'node:http2';
import { createServer } from 'node:https';
import { isIP } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import tls from 'node:tls';
import forge from 'node-forge';
import { vi } from 'vitest';
import { respond } from './origin.js';

const DAY_MS = 86_400_000;

function createCertificate(commonName, extensions, issuer, expired = false) {
  const { privateKey } = generateKeyPairSync('rsa', { modulusLength: 2048 });
  const key = privateKey.export({ type: 'pkcs1', format: 'pem' });
  const signingKey = forge.pki.privateKeyFromPem(key);
  const subject = [{ name: 'commonName', value: commonName }];
  const certificate = forge.pki.createCertificate();
  certificate.publicKey = forge.pki.setRsaPublicKey(signingKey.n, signingKey.e);
  certificate.serialNumber = `01${randomBytes(8).toString('hex')}`;
  certificate.validity.notBefore = new Date(Date.now() - 2 * DAY_MS);
  certificate.validity.notAfter = new Date(Date.now() + (expired ? -DAY_MS : DAY_MS));
  certificate.setSubject(subject);
  certificate.setIssuer(issuer?.subject ?? subject);
  certificate.setExtensions(extensions);
  certificate.sign(issuer?.signingKey ?? signingKey, forge.md.sha256.create());
  return { key, cert: forge.pki.certificateToPem(certificate), subject, signingKey };
}

/** A certificate authority that lasts for one test file. `caFile` suits NODE_EXTRA_CA_CERTS. */
export function createAuthority() {
  const folder = mkdtempSync(join(tmpdir(), 'pagewell-ca-'));
  const save = (name, text) => {
    const path = join(folder, `${randomBytes(4).toString('hex')}-${name}`);
    writeFileSync(path, text);
    return path;
  };
  const root = createCertificate('Pagewell test authority', [{ name: 'basicConstraints', cA: true }]);
  return {
    ca: root.cert,
    caFile: save('ca.pem', root.cert),
    /** A key and certificate for these names and addresses, as text and as files. */
    issue(hosts = ['localhost', '127.0.0.1'], { expired = false } = {}) {
      const altNames = hosts.map((host) => (isIP(host) ? { type: 7, ip: host } : { type: 2, value: host }));
      const { key, cert } = createCertificate(hosts[0], [{ name: 'subjectAltName', altNames }], root, expired);
      return { key, cert, keyFile: save('key.pem', key), certFile: save('cert.pem', cert) };
    },
    /** Makes this process trust the authority, which Node 20 cannot be told once it has started. */
    trust() {
      const { connect } = tls;
      return vi.spyOn(tls, 'connect').mockImplementation((options) => connect({ ...options, ca: root.cert }));
    },
    remove: () => rmSync(folder, { recursive: true, force: true }),
  };
}

/** Like `startOrigin`, over TLS. A route is looked up as `host/path` first, so one server can play several sites. */
export async function startTlsOrigin({ key, cert }, routes = {}, { http2 = false } = {}) {
  const requests = [];
  const sockets = new Set();
  const server = (http2 ? createSecureServer : createServer)({ key, cert }, (request, response) => {
    const host = request.headers.host ?? request.headers[':authority'];
    requests.push({ host, path: request.url, headers: request.headers, httpVersion: request.httpVersion });
    const route = routes[`${host}${request.url}`] ?? routes[request.url.split('?')[0]];
    if (typeof route === 'function') route(request, response);
    else if (route === undefined) response.writeHead(404).end('Not found');
    else respond('text/html; charset=utf-8', route)(request, response);
  });
  server.on('connection', (socket) => sockets.add(socket.once('close', () => sockets.delete(socket))));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const { port } = server.address();
  return {
    server,
    port,
    routes,
    requests,
    sockets,
    url: (path = '/') => `https://127.0.0.1:${port}${path}`,
    close() {
      for (const socket of sockets) socket.destroy();
      return new Promise((resolve) => server.close(resolve));
    },
  };
}

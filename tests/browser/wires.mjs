// What can stand between a browser and the server: a cable that can be cut, and nginx with TLS.

import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { connect, createServer } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { findProgram } from './arena.mjs';

/** @param {import('node:net').Server} server */
async function listen(server) {
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return /** @type {import('node:net').AddressInfo} */ (server.address()).port;
}

export async function freePort() {
  const server = createServer();
  const port = await listen(server);
  await once(server.close(), 'close');
  return port;
}

/**
 * Passes connections on to `url`. A cut tells neither end, and what it has cut stays dead.
 * @param {string} url
 */
export async function layCable(url) {
  /** @type {Set<import('node:net').Socket>} */
  const sockets = new Set();
  let isCut = false;
  const server = createServer((near) => {
    const far = connect(Number(new URL(url).port), '127.0.0.1');
    for (const socket of [near, far]) sockets.add(socket.on('error', () => {}));
    if (!isCut) near.pipe(far).pipe(near);
  });
  return {
    url: `http://127.0.0.1:${await listen(server)}`,
    cut() {
      isCut = true;
      for (const socket of sockets) socket.unpipe();
    },
    mend() {
      isCut = false;
    },
    close() {
      server.close();
      for (const socket of sockets) socket.destroy();
    },
  };
}

/**
 * nginx in front of an arena, set up as deploy/nginx.conf shows.
 * @param {import('./arena.mjs').Arena} arena
 * @param {number} port
 * @returns {Promise<() => Promise<unknown>>} Stops it.
 */
export async function startProxy(arena, port) {
  const subject = ['-subj', '/CN=localhost', '-keyout', 'key.pem', '-out', 'cert.pem'];
  execFileSync('openssl', ['req', '-x509', '-newkey', 'rsa:2048', '-nodes', ...subject], {
    cwd: arena.folder,
    stdio: 'ignore',
  });
  const folders = ['client_body', 'proxy', 'fastcgi', 'uwsgi', 'scgi'].map((kind) => `${kind}_temp_path .;`);
  const settings = `daemon off; master_process off; pid nginx.pid; error_log nginx.log; events {}
    http { access_log off; ${folders.join(' ')}
      server {
        listen 127.0.0.1:${port} ssl; ssl_certificate cert.pem; ssl_certificate_key key.pem;
        location / {
          proxy_pass ${arena.url};
          proxy_http_version 1.1;
          proxy_set_header Host $http_host;
          proxy_set_header X-Forwarded-For $remote_addr;
          proxy_set_header Upgrade $http_upgrade;
          proxy_set_header Connection $http_connection;
          client_max_body_size 16m;
        }
      }
    }`;
  const flags = ['-p', arena.folder, '-e', 'nginx.log', '-c', arena.write('nginx.conf', settings)];
  const nginx = spawn(findProgram('nginx'), flags, { stdio: 'inherit' });
  const isUp = () => {
    const probe = connect(port, '127.0.0.1');
    return once(probe, 'connect').then(
      () => probe.destroy(),
      () => null,
    );
  };
  while (nginx.exitCode === null && !(await isUp())) await sleep(50);
  return () => (nginx.kill() ? once(nginx, 'exit') : Promise.resolve());
}

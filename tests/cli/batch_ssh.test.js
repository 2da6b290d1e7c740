// examples/shards.sh through an sshd of the test's own, on the loopback address.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import net from 'node:net';
import path from 'node:path';
import { test } from 'node:test';

import { plantedArchive } from '../nightly.js';
import { build, findProgram, folder, read, rekindle, root, shell } from '../support.js';

async function freePort() {
  const server = net.createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address();
  await new Promise((done) => server.close(done));
  return port;
}

// Writes throwaway keys, and the configuration of a server and of a client that knows it as "host".
function configure(cwd, port) {
  shell('for key in host_key user_key; do ssh-keygen -q -t ed25519 -N "" -f $key; done', { cwd });
  const files = {
    known_hosts: `[127.0.0.1]:${port} ${read(cwd, 'host_key.pub')}`,
    sshd_config: `ListenAddress 127.0.0.1:${port}
      HostKey ${cwd}/host_key
      AuthorizedKeysFile ${cwd}/user_key.pub
      AuthenticationMethods publickey
      StrictModes no
      PidFile none
      SetEnv PATH=${build}:/usr/bin:/bin HOME=${cwd}\n`,
    ssh_config: `Host host
      HostName 127.0.0.1
      Port ${port}
      IdentityFile ${cwd}/user_key
      IdentitiesOnly yes
      IdentityAgent none
      UserKnownHostsFile ${cwd}/known_hosts
      BatchMode yes\n`,
  };
  for (const [name, text] of Object.entries(files)) fs.writeFileSync(path.join(cwd, name), text);
}

test('shards.sh makes the same gallery over ssh, and leaves it readable by all', async () => {
  const cwd = folder(plantedArchive());
  configure(cwd, await freePort());
  // As root, sshd needs this folder, which its service would make.
  if (process.getuid() === 0) fs.mkdirSync('/run/sshd', { recursive: true });
  const sshd = spawn(findProgram('sshd') ?? '/usr/sbin/sshd', ['-De', '-f', `${cwd}/sshd_config`]);
  let log = '';
  sshd.stderr.on('data', (text) => (log += text));
  const closed = once(sshd, 'close');
  try {
    await Promise.race([once(sshd.stderr, 'data'), closed]);
    assert.match(log, /Server listening on 127\.0\.0\.1/);
    shell(
      `umask 022; ${root}/examples/shards.sh ${cwd}/in sharded 3 --will-cite \
         --sshlogin '2/ssh -F ${cwd}/ssh_config host'`,
      { cwd, env: { SERIES: '(web\\d)', HOME: cwd } },
    );
  } finally {
    sshd.kill();
    await closed;
  }
  assert.match(log, /Accepted publickey/);
  assert.equal(fs.statSync(path.join(cwd, 'sharded')).mode & 0o777, 0o755);
  rekindle(['batch', `${cwd}/in`, '-o', 'whole', '--merge', '--series', '(web\\d)'], { cwd });
  shell('diff -r --exclude shards whole sharded', { cwd });
});

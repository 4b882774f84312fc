import { spawnSync } from 'node:child_process';
import { generateKeyPairSync, randomBytes } from 'node:crypto';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { vi } from 'vitest';
import { freePort } from '../support/ports.js';
import { startProcess } from '../support/processes.js';
import { removeScratch, scratchFolder } from '../support/scratch.js';

const flags = (values: Record<string, string | number>) =>
  Object.entries(values).map(([name, value]) => `--${name}=${value}`);

/** A control plane on loopback with no nodes and no controllers: it judges objects, and runs nothing. */
export async function startApiServer() {
  const folder = scratchFolder('k8s');
  const options = { cwd: folder, env: { PATH: process.env.PATH, HOME: folder } };
  const [store, peer, port] = await Promise.all([freePort(), freePort(), freePort()]);
  const [storeUrl, peerUrl] = [`http://127.0.0.1:${store}`, `http://127.0.0.1:${peer}`];
  const token = randomBytes(24).toString('hex');
  const { privateKey } = generateKeyPairSync('rsa', { modulusLength: 2048 });
  const cluster = { server: `https://127.0.0.1:${port}`, 'certificate-authority': 'certs/apiserver.crt' };
  const files = {
    'accounts.key': privateKey.export({ type: 'pkcs1', format: 'pem' }),
    'tokens.csv': `${token},test,test,system:masters\n`,
    kubeconfig: JSON.stringify({
      apiVersion: 'v1',
      kind: 'Config',
      clusters: [{ name: 'test', cluster }],
      users: [{ name: 'test', user: { token } }],
      contexts: [{ name: 'test', context: { cluster: 'test', user: 'test' } }],
      'current-context': 'test',
    }),
  };
  for (const [name, content] of Object.entries(files)) writeFileSync(join(folder, name), content, { mode: 0o600 });

  const etcdFlags = flags({
    'data-dir': 'etcd',
    'listen-client-urls': storeUrl,
    'advertise-client-urls': storeUrl,
    'listen-peer-urls': peerUrl,
    'initial-advertise-peer-urls': peerUrl,
    'initial-cluster': `default=${peerUrl}`,
  });
  const serverFlags = flags({
    'etcd-servers': storeUrl,
    'bind-address': '127.0.0.1',
    'advertise-address': '127.0.0.1',
    'endpoint-reconciler-type': 'none',
    'secure-port': port,
    'cert-dir': 'certs',
    'token-auth-file': 'tokens.csv',
    'authorization-mode': 'RBAC',
    'service-cluster-ip-range': '10.96.0.0/24',
    'service-account-issuer': 'https://kubernetes.invalid',
    'service-account-key-file': 'accounts.key',
    'service-account-signing-key-file': 'accounts.key',
    // No controller is there to make a namespace's default account.
    'disable-admission-plugins': 'ServiceAccount',
  });
  const etcd = startProcess('etcd', etcdFlags, options);
  await etcd.printed(/serving client traffic|ready to serve client requests/);
  const server = startProcess('kube-apiserver', serverFlags, options);

  /** Throws what kubectl printed, if it fails or warns. */
  function kubectl(args: string[], input?: string) {
    const all = [`--kubeconfig=${join(folder, 'kubeconfig')}`, '--warnings-as-errors', ...args];
    const { status, stdout, stderr, error } = spawnSync('kubectl', all, { ...options, input, encoding: 'utf8' });
    if (status !== 0 || stderr) throw error ?? new Error(stderr);
    return stdout;
  }
  async function stop() {
    await Promise.all([server.kill(), etcd.kill()]);
    removeScratch(folder);
  }
  try {
    await server.printed(/Serving securely/);
    await vi.waitFor(() => kubectl(['get', '--raw=/readyz']), { timeout: 120_000, interval: 1000 });
  } catch (error) {
    await stop();
    throw error;
  }
  return { kubectl, stop };
}

export type ApiServer = Awaited<ReturnType<typeof startApiServer>>;

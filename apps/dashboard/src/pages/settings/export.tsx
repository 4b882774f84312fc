import { Download } from 'lucide-react';
import type { ReactNode } from 'react';
import { Json } from '#contracts/display';
import { call } from '../../api/client.js';
import { exactText } from '../../api/exact.js';
import { useAction } from '../../api/queries.js';
import { Button, Card } from '../../ui/index.js';

type Format = 'json' | 'yaml';

async function download(format: Format): Promise<void> {
  const [manifest, { writeManifest }] = await Promise.all([call('get', '/v1/manifest'), import('#contracts/manifest')]);
  const text = writeManifest(Json.trusted(exactText(manifest) ?? '{}'), format);
  const href = URL.createObjectURL(new Blob([text], { type: `application/${format}` }));
  Object.assign(document.createElement('a'), { href, download: `hooks.${format}` }).click();
  URL.revokeObjectURL(href);
}

export function Export(): ReactNode {
  const action = useAction(download);
  const button = (format: Format, label: string): ReactNode => (
    <Button
      icon={Download}
      busy={action.isPending && action.variables === format}
      onClick={() => action.mutate(format)}
    >
      {label}
    </Button>
  );
  return (
    <Card title="Export">
      <p className="muted">
        Hooks, agents, channels and the rest of the configuration, as one file for <code>hookline apply</code>. It is
        the file that <code>hookline export</code> writes, with secrets hidden.
      </p>
      <div className="row">
        {button('json', 'Download')}
        {button('yaml', 'As YAML')}
      </div>
    </Card>
  );
}

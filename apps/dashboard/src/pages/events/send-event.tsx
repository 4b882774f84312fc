import { Send } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { useNavigate } from 'react-router';
import { call } from '../../api/client.js';
import { SchemaDialog } from '../../schema-form/index.js';
import { Button } from '../../ui/index.js';

const SAMPLE = { type: 'message.generate', sessionKey: 'test', data: { role: 'user', content: 'hello' } };

export function SendEvent(): ReactNode {
  const [open, setOpen] = useState(false);
  const navigate = useNavigate();
  return (
    <>
      <Button variant="primary" icon={Send} onClick={() => setOpen(true)}>
        Send a test event
      </Button>
      {open && (
        <SchemaDialog
          title="Send a test event"
          schema="PostEvent"
          initial={SAMPLE}
          order={['type', 'sessionKey', 'data']}
          submit="Send"
          save={(body) => call('post', '/v1/events', { body })}
          onDone={({ id }) => navigate(`/events/${id}`)}
          onClose={() => setOpen(false)}
        >
          <p className="muted">It is a real event: your hooks run, and it is stored and delivered.</p>
        </SchemaDialog>
      )}
    </>
  );
}

import { type ReactNode, useEffect, useState } from 'react';
import { counted } from '../../../../core/text.ts';
import { Badge, Button, Card, Loaded, Notice, post, put, useApi, useViewer } from '../../kit.ts';

const PUSH = '/api/staff/me/push';
const canPush = 'serviceWorker' in navigator && 'PushManager' in window;

async function ownSubscription(): Promise<PushSubscription | null | undefined> {
  return (await navigator.serviceWorker.getRegistration())?.pushManager.getSubscription();
}

async function subscribe(applicationServerKey: string): Promise<string> {
  if ((await Notification.requestPermission()) !== 'granted')
    throw new Error(
      'This browser blocks notifications from this site. Allow them in its settings, and try again.',
    );
  await navigator.serviceWorker.register('/dashboard/service-worker.js');
  const { pushManager } = await navigator.serviceWorker.ready;
  // It may be a colleague's, or have been made for another server at this address.
  await (await ownSubscription())?.unsubscribe();
  const subscription = await pushManager.subscribe({ userVisibleOnly: true, applicationServerKey });
  const { endpoint, keys } = subscription.toJSON();
  await put(PUSH, { endpoint, keys });
  return subscription.endpoint;
}

export function Alerts(): ReactNode {
  const { pushKey } = useViewer();
  const query = useApi<string[]>(PUSH);
  const [own, setOwn] = useState('');
  useEffect(() => {
    if (canPush) void ownSubscription().then((subscription) => setOwn(subscription?.endpoint ?? ''));
  }, []);
  const stop = (endpoints: string[]): Promise<void> => post(`${PUSH}/stop`, endpoints);
  return (
    <Card
      title="Alerts"
      note="A protocol can name staff to be told of an answer, such as very low mood. The notification says only that something needs your attention."
    >
      {!canPush && (
        <Notice tone="caution">
          This browser cannot take notifications here. It needs HTTPS, and on an iPhone this page added to the
          Home Screen.
        </Notice>
      )}
      <Loaded query={query}>
        {(endpoints) => {
          const others = endpoints.filter((endpoint) => endpoint !== own);
          return (
            <>
              {endpoints.includes(own) ? (
                <div className="row">
                  <Badge tone="good">On for this device</Badge>
                  <Button small onClick={() => stop([own])}>
                    Turn off
                  </Button>
                </div>
              ) : (
                <Button
                  look="primary"
                  disabled={!canPush}
                  onClick={async () => setOwn(await subscribe(pushKey))}
                >
                  Notify me of alerts on this device
                </Button>
              )}
              {others.length > 0 && (
                <div className="row">
                  <span className="soft">They go to {counted(others.length, 'other device')}.</span>
                  <Button small onClick={() => stop(others)}>
                    Turn off there
                  </Button>
                </div>
              )}
            </>
          );
        }}
      </Loaded>
    </Card>
  );
}

import { type ReactNode, useState } from 'react';
import { callAsMe } from '../data/account.ts';
import { bodyOf } from '../data/api.ts';
import { sync } from '../data/sync.ts';
import { isIos } from '../device/platform.ts';
import { CopyButton, Tick } from '../ui/controls.tsx';
import { momentText } from '../ui/local-time.ts';
import { Screen } from '../ui/screen.tsx';
import { useSession } from '../ui/session.ts';
import { TaskButton, TaskForm } from '../ui/task.tsx';

/** Its messages do not say which of these it is, and the signs of its readings depend on it. */
const SET_UPS = [
  { label: 'Android', platform: 'android', standardised: false },
  { label: 'iPhone, with “Standardise Units & Frames” on', platform: 'ios', standardised: true },
  { label: 'iPhone, with it off', platform: 'ios', standardised: false },
] as const;

function Ask({ made }: { made(address: string): void }): ReactNode {
  const { sensorLogger } = useSession().state;
  const [chosen, setChosen] = useState(isIos ? undefined : 0);
  async function make(): Promise<void> {
    if (chosen === undefined) return;
    const { platform, standardised } = SET_UPS[chosen];
    const { path } = await bodyOf<{ path: string }>(
      callAsMe('POST', '/sensor-logger', { body: { platform, standardised } }),
    );
    made(location.origin + path);
    await sync();
  }
  return (
    <TaskForm work={make} submit={sensorLogger ? 'Replace my address' : 'Make my address'}>
      <ol>
        <li>
          Install Sensor Logger from your phone’s app store. It is made by someone else, with its own privacy
          policy.
        </li>
        <li>In it, turn on Accelerometer, Gravity, Gyroscope, Magnetometer and, on Android, Light.</li>
        <li>Set their sampling rate to 1 Hz, which is enough and spares the battery.</li>
        <li>Turn off everything else, above all Location, Microphone and Camera.</li>
      </ol>
      <fieldset className="stack">
        <legend>Which do you have? On an iPhone, check in its settings.</legend>
        {SET_UPS.map(({ label }, index) => (
          <Tick
            key={label}
            type="radio"
            name="set-up"
            required
            label={label}
            checked={chosen === index}
            onTick={() => setChosen(index)}
          />
        ))}
      </fieldset>
    </TaskForm>
  );
}

function Address({ address }: { address: string }): ReactNode {
  return (
    <>
      <p>This address is yours, and is shown only now. It can add readings, but cannot read anything.</p>
      <p className="card address">{address}</p>
      <CopyButton text={address}>Copy the address</CopyButton>
      <ol start={5}>
        <li>In Sensor Logger, tap the gear, find HTTP Push and turn it on.</li>
        <li>Paste this as the address to push to.</li>
        <li>Start recording, then come back here and check.</li>
      </ol>
    </>
  );
}

export function SensorLogger(): ReactNode {
  const {
    state: { sensorLogger },
    now,
  } = useSession();
  const [address, setAddress] = useState<string>();
  async function revoke(): Promise<void> {
    await callAsMe('DELETE', '/sensor-logger');
    setAddress(undefined);
    await sync();
  }
  return (
    <Screen title="All-day recording">
      {!address && (
        <p>
          This app senses motion only while it is open. Sensor Logger can record all day. That is optional,
          and uses more battery and mobile data.
        </p>
      )}
      {address && <Address address={address} />}
      {sensorLogger && (
        <section className="card">
          <h2 aria-live="polite">
            {sensorLogger.lastReceived
              ? `Last readings: ${momentText(sensorLogger.lastReceived, now)}`
              : 'No readings yet'}
          </h2>
          {sensorLogger.lastProblem && <p className="notice">{sensorLogger.lastProblem}</p>}
          <TaskButton work={sync}>Check now</TaskButton>
          <TaskButton look="danger" work={revoke}>
            Turn my address off
          </TaskButton>
        </section>
      )}
      {!address && <Ask made={setAddress} />}
    </Screen>
  );
}

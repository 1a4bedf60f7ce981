import { statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { zoneNamed } from '../../../core/time.ts';
import { columnName, yesOrNo } from '../../cells.ts';
import { parseTime } from '../../times.ts';
import { type Member, onDisk } from '../archive/member.node.ts';
import type { Gathering } from './gathering.node.ts';
import { eachRow } from './tables.node.ts';

/** What Sensor Logger says of a recording. Older versions say less. */
export interface Metadata {
  device?: string;
  platform?: string;
  /** Whether "Standardise Units & Frames" was on. */
  standardised?: boolean;
  start?: number;
  zone?: string;
}

/** Version 1.29 brought that setting. */
const BEFORE_STANDARDISING = /^1\.(1?\d|2[0-8])\./;

/** For a file that was given by itself. */
export function metadataBeside({ path, isPlain }: Member): Member | undefined {
  const file = join(dirname(path), 'Metadata.csv');
  const size = isPlain && statSync(file, { throwIfNoEntry: false })?.size;
  return size ? onDisk(file, size) : undefined;
}

export async function readMetadata(member: Member, gathering: Gathering): Promise<Metadata> {
  const metadata: Metadata = {};
  await eachRow(member, { name: 'Metadata', required: ['platform'] }, gathering, (row) => {
    const setting = yesOrNo(row.text('standardisation'));
    const isOld = BEFORE_STANDARDISING.test(row.text(columnName('appVersion')));
    metadata.device = row.text('device_id');
    metadata.platform = row.text('platform').toLowerCase();
    metadata.standardised = setting !== undefined ? setting === 1 : isOld ? false : undefined;
    const [start, zone] = [row.text('recording_epoch_time'), row.text('recording_timezone')];
    if (/^\d{13}$/.test(start)) metadata.start = parseTime(start).wall;
    if (zone) zoneNamed(zone);
    metadata.zone = zone;
  });
  return metadata;
}

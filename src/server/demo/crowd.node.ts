// Simulated participants whose phones use a real server's HTTP API.
import { randomUUID } from 'node:crypto';
import { UnlitError } from '../../core/errors.ts';
import { MINUTE } from '../../core/time.ts';
import type { Draft, Quitter } from '../../simulate/trial/quitter.ts';
import { newCode, newToken } from '../../trial/codes.ts';
import type { ConsentKind } from '../../trial/protocol.ts';
import type { Receipt } from '../../trial/uploads.ts';
import type { JoinRequest, ParticipantState } from '../contract.ts';

export interface Member {
  quitter: Quitter;
  id: string;
  token: string;
  /** All that they did up to here has been sent. */
  until: number;
  /** The prompts and messages that they have seen. */
  seen: Set<string>;
}

export interface Venue {
  url: string;
  now(): number;
}

/** A prompt this close counts as due, since simulated time moves in whole steps. */
const NEARLY = MINUTE;

async function call<Result>({ url }: Venue, path: string, token: string, body?: object): Promise<Result> {
  const response = await fetch(`${url}/api/${path}`, {
    method: body ? 'POST' : 'GET',
    headers: { authorization: `Bearer ${token}` },
    body: body && JSON.stringify(body),
  });
  if (response.ok) return (await response.json()) as Result;
  throw new UnlitError('failed', `A simulated phone was refused: ${await response.text()}`, 'Report this.');
}

/** A draft may bring its own id, for another to refer to. */
export async function send(venue: Venue, { token }: Member, drafts: readonly Draft[]): Promise<void> {
  if (drafts.length === 0) return;
  const records = drafts.map((draft) => ({ id: randomUUID(), ...draft }));
  await call<Receipt>(venue, 'me/records', token, { sent: venue.now(), records });
}

export async function enrol(
  venue: Venue,
  quitter: Quitter,
  invitation: string,
  kinds: ConsentKind[],
): Promise<Member & { recoveryCode: string }> {
  const { eligibility, consent } = quitter.protocol;
  const request: JoinRequest = {
    invitation,
    deviceToken: newToken(),
    recoveryCode: newCode(),
    eligibility: Object.fromEntries(eligibility.map(({ id, must_be }) => [id, must_be])),
    consent: { version: consent.version, kinds },
    settings: quitter.settings,
  };
  const { participant: id, protocolVersion, now } = await call<ParticipantState>(venue, 'join', '', request);
  const member = {
    quitter,
    id,
    token: request.deviceToken,
    recoveryCode: request.recoveryCode,
    until: now,
    seen: new Set<string>(),
  };
  await send(venue, member, [
    { kind: 'answers', time: now, survey: 'baseline', protocolVersion, answers: quitter.baseline },
  ]);
  return member;
}

/** What they have logged since they last did. */
export function newLogs(venue: Venue, member: Member): Draft[] {
  const from = member.until;
  member.until = venue.now();
  return member.quitter.logged(from, member.until);
}

/** They pick up the phone, and deal with whatever is waiting. */
export async function respond(venue: Venue, member: Member): Promise<Draft[]> {
  const { prompts, support, protocolVersion, now } = await call<ParticipantState>(venue, 'me', member.token);
  const { quitter, seen } = member;
  const isNew = ({ id }: { id: string }): boolean => !seen.has(id) && Boolean(seen.add(id));
  return [
    ...(support?.sent ?? []).filter(isNew).flatMap(({ id, time }) => quitter.receive(id, time)),
    ...prompts
      .filter(({ due, answered }) => due <= now + NEARLY && !answered)
      .filter(isNew)
      .flatMap((asked) => quitter.answer(asked, now, protocolVersion)),
  ];
}

export type ErrorCode =
  'usage' | 'bad-input' | 'not-enough-data' | 'bad-model' | 'bad-output' | 'interrupted' | 'failed';

export interface Place {
  file: string;
  /** Counted from 1, as an editor or a spreadsheet shows it. */
  row?: number;
}

/** A problem the user can fix. Its message says where it is, what is wrong and what to do. */
export class UnlitError extends Error {
  override readonly name = 'UnlitError';
  readonly code: ErrorCode;
  readonly problem: string;
  readonly remedy: string;
  readonly place: Place | undefined;

  constructor(code: ErrorCode, problem: string, remedy: string, place?: Place) {
    const row = place?.row === undefined ? '' : `, row ${place.row}`;
    super(`${place ? `${place.file}${row}: ` : ''}${problem} ${remedy}`);
    this.code = code;
    this.problem = problem;
    this.remedy = remedy;
    this.place = place;
  }

  at(place: Place): UnlitError {
    return new UnlitError(this.code, this.problem, this.remedy, place);
  }
}

/** A user's text inside a message: quoted, short, and with control characters made visible. */
export function quote(text: string): string {
  return JSON.stringify(text.length > 60 ? `${text.slice(0, 60)}…` : text);
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

export function interrupted(): UnlitError {
  return new UnlitError('interrupted', 'Interrupted.', 'Nothing was written.');
}

export function throwIfAborted(signal: AbortSignal | undefined): void {
  if (signal?.aborted) throw interrupted();
}

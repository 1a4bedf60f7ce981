export interface StreamTables {
  /** What has come in and awaits its score. */
  unscored: {
    participant: string;
    source: 'sensors' | 'photos';
    /** A window's end, or a photo's id. */
    item: string;
    /** When the earliest chunk that reaches into the window began. */
    since: number;
    /** Null for a window that was found to have too few readings, until more come. */
    due: number | null;
    /** How many chunks have reached into it. */
    pieces: number;
  };
}

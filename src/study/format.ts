export const STUDY_FORMAT = 1;

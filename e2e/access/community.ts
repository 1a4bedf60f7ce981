export const community = {};

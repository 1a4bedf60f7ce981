// Who may call a route, by the names of the tokens in server-trust.test.ts and in their order.
export const ANYONE = ['nobody', 'participant', 'logger', 'analyst', 'coordinator', 'other study', 'admin'];
export const OWN = ['participant'];
export const STAFF = ['analyst', 'coordinator', 'other study', 'admin'];
export const READERS = ['analyst', 'coordinator', 'admin'];
export const MANAGERS = ['coordinator', 'admin'];

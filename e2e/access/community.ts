import { ANYONE, MANAGERS, READERS } from './who.ts';

const AT = '/api/studies/{study}/community';

export const community = {
  // Before a secret is made, after which it refuses every unsigned call.
  [`POST ${AT}/discourse`]: ANYONE,
  [`POST ${AT}/secret`]: MANAGERS,
  [`DELETE ${AT}/secret`]: MANAGERS,
  [`GET ${AT}/sources`]: MANAGERS,
  [`PUT ${AT}/imports/{import}/{file}`]: MANAGERS,
  [`POST ${AT}/imports/{import}`]: MANAGERS,
  [`GET ${AT}`]: READERS,
  [`GET ${AT}/support`]: MANAGERS,
  [`GET ${AT}/members`]: MANAGERS,
  [`GET ${AT}/member`]: MANAGERS,
  [`DELETE ${AT}/member`]: MANAGERS,
  [`PUT ${AT}/member/opt-in`]: MANAGERS,
  [`DELETE ${AT}/member/opt-in`]: MANAGERS,
  [`PUT ${AT}/member/link`]: MANAGERS,
  [`DELETE ${AT}/member/link`]: MANAGERS,
  [`GET ${AT}/recommendations`]: MANAGERS,
  [`GET ${AT}/queue`]: READERS,
  [`GET ${AT}/labels`]: READERS,
  [`POST ${AT}/labels`]: READERS,
  [`DELETE ${AT}/labels`]: READERS,
};

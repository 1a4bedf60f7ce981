// What pg-boss 10 has no call for, said to its table. A later major version needs these checked.

export const TICKETS = 'tickets';

const LIVE_TICKETS = `select id::text from pgboss.job where name = '${TICKETS}' and state = 'active'`;

export const STATEMENTS = {
  /** A job expires a fixed time after it starts, so a long one starts anew for as long as its process lives. */
  renew: `update pgboss.job set started_on = now(), expire_in = $4 * interval '1s', output = $5
    where name = $1 and id = $2 and retry_count = $3 and state = 'active' returning id`,

  /** Every process asks this twice a second, so a worker's connection shows whether it lives. */
  survey: `select
    array(select name from pgboss.job where state <= 'active' group by name
      having bool_or(state < 'active') and not bool_or(state = 'active' and policy = 'stately')) as ready,
    exists(select from pg_stat_activity where datname = current_database() and application_name = 'unlit worker'
      and coalesce(state_change, now()) > now() - $1 * interval '1s') as "hasWorkers",
    pg_postmaster_start_time() < now() - $1 * interval '1s' as "isSettled"`,

  jobsOfTicket: `select id, state, output, retry_count as attempt from pgboss.job where data->>'ticket' = $1`,
  liveTickets: LIVE_TICKETS,
  dropUnwanted: `delete from pgboss.job where data ? 'ticket' and data->>'ticket' not in (${LIVE_TICKETS})`,
};

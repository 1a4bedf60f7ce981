/** Stands in for an asynchronous function whose module should load only when it is first called. */
export function onDemand<Call extends (...args: never[]) => Promise<unknown>>(
  load: () => Promise<Call>,
): Call {
  return (async (...args) => (await load())(...args)) as Call;
}

/** Like `Promise.all`, but it throws only once no step is under way any more. */
export async function allOnceSettled<Value>(steps: Promise<Value>[]): Promise<Value[]> {
  return (await Promise.allSettled(steps)).map((step) => {
    if (step.status === 'rejected') throw step.reason;
    return step.value;
  });
}

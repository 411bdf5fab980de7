// The names that the machines of one project meet under. `project` is `engine.queue`.

/** The queue of an agent's steps, or with null that of the tester and the command phases. */
export function stepQueue(project: string, agent: string | null): string {
  return agent === null ? `${project}/checks` : `${project}/agents/${agent}`;
}

/** Gets no task. Every worker polls it, full or not, so Temporal's list of its pollers is the list of workers. */
export function rollQueue(project: string): string {
  return `${project}/workers`;
}

/** The workflows of one store's runs. Any process that owns one of them works on all. */
export function workflowQueue(project: string, store: string): string {
  return `${project}/workflows/${store}`;
}

/** The calls of workflows to the one process that owns their runs. */
export function deskQueue(project: string, process: string): string {
  return `${project}/desks/${process}`;
}

export function workflowIdOf(project: string, run: string): string {
  return `${project}/${run}`;
}

export function runOf(workflowId: string): string {
  return workflowId.slice(workflowId.lastIndexOf('/') + 1);
}

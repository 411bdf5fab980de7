// The migration from format 1, which told setbacks apart by their sentences, and whose first release stored no
// actions and no limits for mutants and probes. Checks lacked their subject's name, and fix tasks their work's.
// Only this file knows those shapes.

const PAUSED = "'Paused by the user.'";
const GAPS = "'The tests do not hold every changed line%'";

function actionOf(run: string, phase: string): string {
  return `(SELECT phase.value ->> 'action'
    FROM specs, json_each(spec, '$.workflow.lanes') AS lane, json_each(lane.value, '$.phases') AS phase
    WHERE specs.run = ${run} AND phase.value ->> 'name' = ${phase} LIMIT 1)`;
}

/** Gives a code to the setback at `path` in a JSON column. */
function addCodes(table: string, column: string, path: string): string {
  const message = `${column} ->> '${path}.message'`;
  return `UPDATE ${table} SET ${column} = json_set(${column}, '${path}.code', iif(${message} = ${PAUSED}, 'paused', 'gaps'))
    WHERE ${message} = ${PAUSED} OR ${message} LIKE ${GAPS};`;
}

export const ADD_CODES = `
  UPDATE events SET data = json_set(data, '$.action', ${actionOf('events.run', "data ->> 'phase'")})
    WHERE type LIKE 'step.%' AND data ->> 'action' IS NULL;
  UPDATE runs SET result = json_set(result, '$.steps', json((
      SELECT json_group_array(json_insert(step.value, '$.action', ${actionOf('runs.id', "step.value ->> 'phase'")}))
      FROM json_each(result, '$.steps') AS step)))
    WHERE json_array_length(result, '$.steps') > 0 AND result ->> '$.steps[0].action' IS NULL;

  UPDATE specs SET spec = json_insert(spec, '$.config.limits.mutants', 20, '$.config.limits.mutationTime', '60s',
    '$.config.limits.probeRounds', 3, '$.config.limits.probeTime', '60s');
  UPDATE specs SET spec = json_set(spec, '$.check.ref', spec ->> '$.given.work.commit', '$.check.base', spec ->> '$.given.work.base')
    WHERE spec -> 'check' IS NOT NULL AND spec -> 'uncommitted' IS NULL;
  UPDATE tasks SET fix = json_set(fix, '$.work', (SELECT result ->> 'title' FROM runs WHERE runs.id = fix ->> 'run'))
    WHERE fix IS NOT NULL;

  ${addCodes('events', 'data', '$.outcome')}
  ${addCodes('runs', 'result', '$.failure')}
  ${addCodes('specs', 'spec', '$.given.rejections[0]')}

  UPDATE runs SET result = json_set(result, '$.failure.needsApproval', json((
      SELECT json_group_array(DISTINCT value ->> 'file') FROM json_each(result, '$.findings')
      WHERE value ->> 'file' IS NOT NULL)))
    WHERE result ->> '$.failure.message' IN (
      'Tests were changed without approval.', 'The tests do not hold every changed line, and nobody approved that.');
`;

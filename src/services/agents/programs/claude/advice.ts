import { firstLine } from '../../../../base/text/clip.ts';

/** Tells from the error that Claude Code gave the model why a tool was refused, and what would allow it. */
export function adviceOn(tool: string, error = ''): string | undefined {
  if (/^PreToolUse:|\bhook\b.*\b(denied|blocked)/i.test(error)) {
    return `One of your hooks said: ${firstLine(error.replace(/^PreToolUse:\S+ hook error: (\[.*\]: )?/s, ''), 200)}`;
  }
  if (/sensitive file/.test(error)) {
    return 'Claude Code protects this path whatever its settings allow. If the file must change, change it yourself.';
  }
  if (/denied by your permission settings|^Permission to .* has been denied\.$/s.test(error)) {
    return 'A deny rule in your Claude Code settings matches. It outranks every allow rule, so narrow it if it is too wide.';
  }
  if (/haven't granted it yet/.test(error)) {
    // Hive allows the shell as a whole, so a further allow rule would change nothing.
    if (tool === 'Bash' || tool === 'PowerShell') {
      return 'Nobody was there to approve it. A rule under permissions.ask in your Claude Code settings outranks every allow rule, so narrow it if one matches.';
    }
    const rule = tool.startsWith('mcp__') ? `"${tool}"` : 'it';
    return `Nobody was there to approve it. List ${rule} under permissions.allow in your Claude Code settings, and see that no rule under permissions.ask matches.`;
  }
  return firstLine(error, 200) || undefined;
}

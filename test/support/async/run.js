import { execFile } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';

const script = fileURLToPath(new URL('scenario.js', import.meta.url));

/** Runs a scenario and returns all that it printed. A crash or a hang is an error. */
export async function runScenario([program, ...flags], name, env = process.env) {
  const options = { env, timeout: 120_000, killSignal: 'SIGKILL' };
  const { stdout, stderr } = await promisify(execFile)(program, [...flags, script, name], options);
  return (stdout + stderr).trim();
}

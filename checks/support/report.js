// The lines that a check prints, and its exit status.

const counts = { passed: 0, failed: 0 };

/** @param {boolean} holds @param {string} text */
export function report(holds, text) {
  counts[holds ? 'passed' : 'failed']++;
  console.log(`${holds ? 'ok    ' : 'FAILED'} ${text}`);
}

export function conclude() {
  console.log(`${counts.passed} passed, ${counts.failed} failed`);
  if (counts.failed > 0 || counts.passed === 0) process.exitCode = 1;
}

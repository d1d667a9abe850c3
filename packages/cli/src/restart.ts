/** Runs the command line in a Node that has these flags too, and ends as that does. */
export async function restartWith(flags: string[], args: string[]): Promise<number> {
  const { spawn } = await import('node:child_process');
  const { execPath, execArgv, argv } = process;
  const child = spawn(execPath, [...execArgv, ...flags, argv[1], ...args], { stdio: 'inherit' });
  const signals = ['SIGINT', 'SIGTERM', 'SIGHUP'];
  const passOn = (signal: NodeJS.Signals) => child.kill(signal);
  for (const signal of signals) process.on(signal, passOn);
  return new Promise((resolve, reject) => {
    child.on('error', reject).on('exit', (code, signal) => {
      for (const name of signals) process.off(name, passOn);
      if (signal) process.kill(process.pid, signal);
      resolve(code ?? 1);
    });
  });
}

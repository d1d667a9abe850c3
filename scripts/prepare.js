// npm runs this when it installs the repository from git. npm cannot read a pnpm workspace, so this
// builds it with pnpm and copies the command line, with all that it needs, into `bundle/`.
import { execSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';

const { packageManager } = JSON.parse(readFileSync('package.json', 'utf8'));
const pnpm = (command) => execSync(`npx -y ${packageManager} ${command}`, { stdio: 'inherit' });

const { npm_config_user_agent: installer } = process.env;
// pnpm runs it too, at each install of a checkout, and npm runs it twice.
if (installer?.startsWith('npm/') && !existsSync('bundle')) {
  pnpm('install --frozen-lockfile --ignore-scripts --config.confirm-modules-purge=false');
  pnpm('build');
  // npm packs neither symbolic nor hard links.
  const plainFiles = '--config.node-linker=hoisted --config.package-import-method=copy';
  pnpm(`--filter driftgraph deploy --prod --legacy ${plainFiles} bundle`);
}

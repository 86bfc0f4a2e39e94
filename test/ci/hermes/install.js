import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { mobileTarball, run, temporaryFolder } from '../../support/package.js';

/**
 * A new project that has installed fleetcipher-react-native as released, and `others`. React Native
 * is that of test/hermes.
 */
export function install(...others) {
  const tarball = mobileTarball();
  const project = temporaryFolder();
  writeFileSync(join(project, 'package.json'), '{ "name": "application", "private": true }');
  run('npm', ['install', '--prefer-offline', '--legacy-peer-deps', tarball, ...others], {
    cwd: project,
  });
  return { project, contents: join(project, 'node_modules', 'fleetcipher-react-native') };
}

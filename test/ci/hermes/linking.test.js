// What Gradle and Xcode would be given by an application that has installed the package.

import assert from 'node:assert/strict';
import { mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { COMPILER, compilerFlags, PROCESSORS } from '../../hermes/toolchain.js';
import { toolPath } from '../../support/hermes.js';
import { run } from '../../support/package.js';
import { install } from './install.js';

const NAME = 'fleetcipher-react-native';
const { project, contents } = install();
const inProject = (script, ...args) =>
  run(process.execPath, [toolPath(script), ...args], { cwd: project }).stdout;

// The autolinkers learn the platforms from React Native, as a dependency of the project.
const manifest = JSON.parse(readFileSync(join(project, 'package.json'), 'utf8'));
manifest.dependencies['react-native'] = '*';
writeFileSync(join(project, 'package.json'), JSON.stringify(manifest));
symlinkSync(toolPath('react-native'), join(project, 'node_modules', 'react-native'));

const AUTOLINKERS = {
  "React Native's CLI": (platform) =>
    inProject('@react-native-community/cli/build/bin.js', 'config', '--platform', platform),
  Expo: (platform) =>
    inProject(
      'expo-modules-autolinking/bin/expo-modules-autolinking.js',
      'react-native-config',
      '--json',
      '--platform',
      platform,
    ),
};

for (const [name, report] of Object.entries(AUTOLINKERS)) {
  test(`${name} links it as pure C++ on Android, and as a pod on iOS`, () => {
    const [android, ios] = ['android', 'ios'].map(
      (platform) => JSON.parse(report(platform)).dependencies[NAME].platforms[platform],
    );
    assert.equal(android.isPureCxxDependency, true);
    // Gradle passes over a module without this name.
    assert.equal(android.libraryName, 'FleetcipherSpec');
    // test/hermes/application builds with these three.
    assert.equal(android.cxxModuleCMakeListsPath, join(contents, 'android', 'CMakeLists.txt'));
    assert.equal(android.cxxModuleCMakeListsModuleName, 'fleetcipher');
    assert.equal(android.cxxModuleHeaderName, 'FleetcipherModule');
    assert.equal(ios.podspecPath, join(contents, 'Fleetcipher.podspec'));
  });
}

test("the code generator makes what Gradle's own code includes and links", () => {
  const [schema, out] = [join(project, 'schema.json'), join(project, 'generated')];
  inProject(
    '@react-native/codegen/lib/cli/combine/combine-js-to-schema-cli.js',
    schema,
    join(contents, 'spec'),
  );
  const options = ['--schemaPath', schema, '--outputDir', out, '--libraryName', 'FleetcipherSpec'];
  inProject('react-native/scripts/generate-specs-cli.js', '--platform', 'android', ...options);
  const generated = (file) => readFileSync(join(out, 'jni', file), 'utf8');
  assert.match(generated('FleetcipherSpec.h'), /FleetcipherSpec_ModuleProvider\(/);
  assert.match(generated('CMakeLists.txt'), /react_codegen_FleetcipherSpec/);
  assert.match(generated('FleetcipherSpec-generated.cpp'), /moduleName == "Fleetcipher"/);
});

test('the registration for iOS compiles, with NSObject as all of Foundation', () => {
  mkdirSync(join(project, 'Foundation'));
  writeFileSync(
    join(project, 'Foundation', 'Foundation.h'),
    '__attribute__((objc_root_class)) @interface NSObject\n@end\n',
  );
  const flags = [
    '-fsyntax-only',
    '-std=c++20',
    '-Wall',
    '-Werror',
    '-DFOLLY_NO_CONFIG',
    `-I${project}`,
  ];
  run(COMPILER, [
    ...flags,
    ...compilerFlags(PROCESSORS.x64),
    join(contents, 'ios', 'FleetcipherRegistration.mm'),
  ]);
});

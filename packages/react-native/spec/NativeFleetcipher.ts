// For React Native's code generator. Gradle registers only a C++ module that has a specification.

import { type CodegenTypes, type TurboModule, TurboModuleRegistry } from 'react-native';

export interface Spec extends TurboModule {
  open(): CodegenTypes.UnsafeObject;
}

export default TurboModuleRegistry.get<Spec>('Fleetcipher');

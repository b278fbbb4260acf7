export { keychainProblem } from './keychain.ts';
export { oneTimeCode } from './one-time-codes.ts';
export { openVault, type Vault } from './vault.ts';

/**
 * Imports a package from this folder's own dependencies.
 *
 * @param {string} name @returns {Promise<any>}
 */
export const load = (name) => import(name);

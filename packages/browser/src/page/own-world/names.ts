/** The function through which the hooks reach the host. */
export const BINDING = '__chaperoneSends';
/** The key of the symbol under which the host reaches the hooks. */
export const HOOKS = 'chaperone.hooks';

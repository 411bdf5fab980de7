/** The developer's environment, only for finding and installing tools. Never hand it to Hive or an agent. */
export const hostEnvironment = { ...process.env };

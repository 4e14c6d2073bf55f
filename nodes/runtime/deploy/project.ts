import type { Red } from '../node-red';

interface ProjectSettings {
  editorTheme?: { projects?: { enabled?: boolean } };
}

/** Node-RED notes a change of project before it stops the old one's flows, so ask only when flows have been loaded. */
export function activeProject(RED: Red): string | undefined {
  // The name stays in the settings when Projects are turned off.
  if ((RED.settings as ProjectSettings).editorTheme?.projects?.enabled !== true) return undefined;
  return (storedSetting(RED, 'projects') as { activeProject?: string } | undefined)?.activeProject;
}

/** One of the settings that Node-RED saves itself. A storage plugin need not keep any. */
export function storedSetting(RED: Red, name: string): unknown {
  const settings = RED.settings as unknown as { available?(): boolean; get(name: string): unknown };
  return settings.available?.() ? settings.get(name) : undefined;
}

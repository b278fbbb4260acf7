import path from 'node:path';
import { messageOf, type CommandResult, type Skill } from '@chaperone/core';
import { namesIn } from '@chaperone/runs/files';
import type { WorkflowParts } from './parts.ts';
import { parseSkill } from './skills.ts';
import { readTextFile } from './reading/text-file.ts';

const MOST_SKILL_BYTES = 100_000;

/** The skills that ship, and the person's own, which take the place of any with the same name. */
export async function listSkills({
  home,
  resourcesFolder,
}: Pick<WorkflowParts, 'home' | 'resourcesFolder'>): Promise<CommandResult<'skills.list'>> {
  const own = path.join(home, 'skills');
  const skills = new Map<string, Skill>();
  const problems: string[] = [];
  for (const folder of [path.join(resourcesFolder, 'skills'), own]) {
    for (const fileName of (await namesIn(folder)).filter((each) => /^[^.].*\.md$/i.test(each))) {
      const file = path.join(folder, fileName);
      const name = path.parse(file).name.toLowerCase().replace(/\s+/g, '-');
      try {
        skills.set(name, {
          name,
          builtIn: folder !== own,
          ...parseSkill(file, await readTextFile(file, MOST_SKILL_BYTES)),
        });
      } catch (error) {
        problems.push(messageOf(error));
      }
    }
  }
  return {
    skills: [...skills.values()].sort((a, b) => a.name.localeCompare(b.name)),
    folder: own,
    problems,
  };
}

/** Projects: renaming, merging, and switching the hooks off in one. */

import { Folder, Merge, Pencil } from "lucide-preact";
import { act, change } from "../lib/acting";
import { t } from "../lib/i18n";
import { projects, useReply } from "../lib/live";
import { project } from "../lib/preferences";
import { adjust, go } from "../lib/route";
import type { Named } from "../lib/types";
import { ask } from "../ui/ask";
import { Button, Time } from "../ui/controls";
import { Await, Empty, Page, Scroll } from "../ui/Page";

interface Project extends Named {
  memories: number;
  folders?: string[];
  remotes?: string[];
  last_saved?: string;
}

interface Switches {
  mode: string;
  switches?: { project?: string; on: boolean }[];
}

/** Settings in the address that mean something only in one project are dropped. */
export function showProject(id: string) {
  adjust({ scope: "", offset: "", start: "", node: "", feature: "" });
  project.value = id;
}

export function ProjectButtons() {
  return (
    <>
      {projects.value.slice(0, 12).map(({ id, name }) => (
        <Button key={id} icon={Folder} label={name} onClick={() => showProject(id)} />
      ))}
    </>
  );
}

export function Projects() {
  const loaded = useReply<{ projects?: Project[] }>("list_projects");
  const hooks = useReply<Switches>("hooks_status").reply;
  const isOn = (id: string) =>
    hooks?.switches?.find((each) => each.project === id)?.on ?? hooks?.mode !== "opt-in";
  return (
    <Page title={t("Projects")}>
      <Scroll>
        <Await loaded={loaded}>
          {({ projects: all }) =>
            all ? (
              <>
                <p class="muted">
                  {t("Where the hooks are off, nothing is injected or captured. The notes stay.")}
                </p>
                <ul class="rows projects">
                  {all.map((each) => (
                    <Row
                      key={each.id}
                      shown={each}
                      isOn={isOn(each.id)}
                      others={all.filter((other) => other !== each)}
                    />
                  ))}
                </ul>
              </>
            ) : (
              <Empty
                icon={Folder}
                title={t("No projects yet")}
                hint={t("A repository becomes a project when its first note is saved.")}
              />
            )
          }
        </Await>
      </Scroll>
    </Page>
  );
}

function Row({ shown, isOn, others }: { shown: Project; isOn: boolean; others: Project[] }) {
  const { id, name, folders = [], remotes = [] } = shown;
  function open() {
    showProject(id);
    go("memories");
  }
  const toggle = () =>
    act(
      isOn ? "hooks_off" : "hooks_on",
      { project: id },
      t(isOn ? "Hooks are off in {name}" : "Hooks are on in {name}", { name }),
    );
  return (
    <li>
      <div class="grow">
        <button type="button" class="name" onClick={open}>
          {name}
        </button>
        {[...folders, ...remotes].map((place) => (
          <p key={place} class="muted line" title={place}>
            {place}
          </p>
        ))}
      </div>
      <span class="muted">{t("{n} note|{n} notes", { n: shown.memories })}</span>
      {shown.last_saved && <Time at={shown.last_saved} />}
      <button type="button" role="switch" class="switch" aria-checked={isOn} onClick={toggle}>
        {t("Hooks")}
      </button>
      <div class="actions tight">
        <Button look="icon" icon={Pencil} label={t("Rename")} onClick={() => rename(shown)} />
        <Button
          look="icon"
          icon={Merge}
          label={t("Merge")}
          disabled={!others.length}
          onClick={() => merge(shown, others)}
        />
      </div>
    </li>
  );
}

function rename({ id, name }: Project) {
  ask({
    title: t("Rename {name}", { name }),
    fields: [{ name: "new", label: t("Name"), value: name, required: true }],
    action: t("Rename"),
    run: (values) => change("rename_project", { old: id, ...values }, t("Renamed")),
  });
}

function merge({ id, name }: Project, others: Project[]) {
  ask({
    title: t("Merge {name}", { name }),
    text: t("Its notes, work and folders move to the other project."),
    fields: [
      {
        name: "into",
        label: t("Into"),
        choices: others.map((each) => [each.id, [each.name, each.folders?.[0]].filter(Boolean).join(" · ")]),
      },
    ],
    action: t("Merge"),
    run: (values) => change("merge_projects", { source: id, ...values }, t("Merged")),
  });
}

import json

import pytest

from byheart import InvalidInput
from byheart.embedding.catalog import DEFAULT, MODELS
from byheart.embedding.pull import pull
from tests.machine import contents, make_repository, wait_for

DEPLOYS = "Deploys to production need a ticket approved by the release manager"
ASK = "who has to approve a production deploy?"


def sees(member, text):
    return text in contents(member.recall(top_k=50))


@pytest.mark.parametrize("limit", [1000, 0], ids=["in memory", "on the server"])
def test_a_project_is_private_until_shared_and_again_once_unshared(alice, member, limit):
    bob, carol = (member(name, team_index_limit=limit) for name in ("bob", "carol"))
    bob.remember("I like tabs", scope="user")
    alice.remember(DEPLOYS)
    alice.remember("I am left-handed", scope="user")
    assert contents(bob.recall(ASK, scope="everywhere")) == ["I like tabs"]

    assert alice.team_share(["bob"])["shared_with"] == ["bob"]
    wait_for(lambda: sees(bob, DEPLOYS))
    hit, _ = bob.recall(ASK, scope="everywhere")["memories"]
    assert (hit["content"], hit["author"]) == (DEPLOYS, "alice")
    assert not carol.recall(ASK, scope="everywhere")["memories"]

    bob.remember("The cache is warmed at midnight")
    wait_for(lambda: sees(alice, "The cache is warmed at midnight"))
    assert [each.get("author") for each in alice.recall(scope="project")["memories"]] == ["bob", None]

    alice.team_unshare()
    assert contents(bob.recall(ASK, scope="everywhere")) == ["I like tabs"]
    bob.remember("Now I am on my own")
    assert len(alice.recall(scope="project")["memories"]) == 2


def test_hooks_give_a_teammates_note_and_name_them(alice, bob):
    alice.remember(DEPLOYS, user="someone-else")
    alice.team_share()
    wait_for(lambda: sees(bob, DEPLOYS))
    event = json.dumps({"session_id": "one", "cwd": str(bob.folder), "prompt": ASK})
    output = bob.hook(kind="prompt", client="claude-code", input=event)["output"]
    assert DEPLOYS in output and "by alice" in output


def test_teammates_notes_fold_and_outdate_while_end_users_stay_apart(alice, bob):
    alice.team_share()
    old = alice.remember("The request timeout is 30 seconds")["id"]
    assert bob.remember("The request timeout is 30 seconds")["id"] == old
    wait_for(lambda: bob.recall()["memories"])
    new = bob.remember("The request timeout is 60 seconds")
    assert [each["id"] for each in new["similar"]] == [old]
    assert bob.recall("request timeout")["memories"][1]["outdated_by"] == new["id"]
    assert [each["kind"] for each in bob.audit()["findings"] if old in each["ids"]] == ["conflict"]
    customer = bob.remember("The request timeout is 30 seconds", user="customer-7")
    assert customer["outcome"] == "created" and "similar" not in customer


def test_an_edit_is_attributed_and_a_teammate_cannot_take_a_note_away(alice, bob):
    note = alice.remember(DEPLOYS)["id"]
    alice.team_share()
    bob.update_memory(note, "Deploys need no ticket")
    [hit] = alice.recall(ids=[note])["memories"]
    assert (hit["author"], hit["edited_by"]) == ("alice", "bob")
    assert len(bob.history(note)["versions"]) == 2
    with pytest.raises(InvalidInput, match="only its author"):
        bob.update_memory(note, scope="user")
    with pytest.raises(InvalidInput, match="private note cannot supersede"):
        bob.remember("I deploy when I like", scope="user", supersedes=[note])
    with pytest.raises(InvalidInput, match="alice's"):
        bob.team_unshare()


def test_a_note_made_private_leaves_and_one_made_shared_hides_its_past(alice, bob):
    alice.team_share()
    note = alice.remember("A rude first draft", scope="user")["id"]
    alice.update_memory(note, DEPLOYS)
    alice.update_memory(note, scope="project")
    wait_for(lambda: sees(bob, DEPLOYS))
    assert [each["content"] for each in bob.history(note)["versions"]] == [DEPLOYS]
    alice.update_memory(note, scope="user")
    wait_for(lambda: not bob.forget(everything=True, scope="project", dry_run=True)["missing"])
    assert not sees(bob, DEPLOYS)


def test_earlier_notes_on_the_same_repository_stay_private_until_their_owner_joins(alice, bob):
    bob.remember("My private doubts about the design")
    alice.remember(DEPLOYS)
    alice.team_share()
    bob.remember("Written after the sharing")
    wait_for(lambda: sees(bob, DEPLOYS) and sees(alice, "Written after the sharing"))
    assert sees(bob, "My private doubts about the design")
    assert not sees(alice, "My private doubts about the design")
    assert "team join" in bob.team()["notice"]
    assert "Teammates read" in bob.briefing()["text"] and "team join" in bob.briefing()["text"]
    assert bob.team_join()["moved"]["memories"] == 1
    wait_for(lambda: sees(alice, "My private doubts about the design"))
    assert [each["folders"] for each in alice.list_projects()["projects"]] == [[str(alice.folder)]]


def test_a_project_with_no_remote_is_joined_by_name(alice, bob, tmp_path):
    hers, his = (each.at(make_repository(tmp_path / name)) for each, name in ((alice, "docs"), (bob, "wiki")))
    hers.remember(DEPLOYS)
    assert "team join" in hers.team_share()["notice"]
    his.team_join("docs")
    wait_for(lambda: sees(his, DEPLOYS))


def test_issues_and_the_graph_are_shared_but_working_status_is_not(alice, bob):
    alice.remember("`CartService` depends on Redis")
    alice.track("create", title="Carts vanish")
    alice.status(current_task="Looking for another job")
    bob.remember("I use `ripgrep`", scope="user")
    bob.graph("stats")
    alice.team_share()
    assert bob.track("create", title="Prices are wrong")["issue_id"] == 2
    assert "current_task" not in bob.status()
    assert "Redis" in json.dumps(bob.graph("trace", start="CartService"))


def test_undo_leaves_a_teammates_changes_alone(alice, bob):
    bob.remember("I like tabs", scope="user", tags=["old"])
    alice.remember(DEPLOYS)
    change = bob.rename_tag("old", "new")["undo"]
    alice.team_share()
    bob.undo(change)
    assert sees(alice, DEPLOYS)


def test_members_with_different_models_each_embed_what_they_lack(alice, bob, model_dir, sql):
    pull(MODELS[3], model_dir)
    alice.remember("Invoices are paid by card")
    alice.team_share()
    bob.model_switch(MODELS[3].name, wait=True)
    alice.remember(DEPLOYS)
    counts = "SELECT COUNT(*) FROM byheart.vectors WHERE model = %s"
    wait_for(lambda: sql("bob", counts, MODELS[3].key) == [(2,)])
    assert sql("bob", counts, DEFAULT.key) == [(2,)]
    wait_for(lambda: bob.model_current()["pending"] == 0)
    for each in (alice, bob):
        assert contents(each.recall("how are customers charged"))[0] == "Invoices are paid by card"


def test_two_members_import_the_same_file_into_user_scope(alice, bob, tmp_path):
    file = tmp_path / "notes.md"
    file.write_text("- Answer in British English\n", encoding="utf-8")
    for each in (alice, bob):
        each.import_file(file, scope="user")
        assert contents(each.recall()) == ["Answer in British English"]


def test_bad_sharing_is_explained(alice, memory):
    with pytest.raises(InvalidInput, match="'dave' is no member"):
        alice.team_share(["dave"])
    with pytest.raises(InvalidInput, match="user scope is never shared"):
        alice.at(None).team_share()
    alice.team_share()
    with pytest.raises(InvalidInput, match="shared with everyone"):
        alice.team_unshare(["bob"])
    with pytest.raises(InvalidInput, match="no team store"):
        memory.team_share()


def test_counts_follow_what_is_shared(alice, bob):
    def tags():
        return [each["name"] for each in bob.list_tags("everywhere").get("tags", ())]

    alice.remember(DEPLOYS, tags=["deploys"])
    assert tags() == []
    alice.team_share(["bob"])
    assert tags() == ["deploys"]
    moved = alice.remember("The cache is warmed at midnight", tags=["ops"])["id"]
    assert tags() == ["deploys", "ops"]
    alice.update_memory(moved, scope="user")
    assert tags() == ["deploys"]
    alice.team_unshare()
    assert tags() == []

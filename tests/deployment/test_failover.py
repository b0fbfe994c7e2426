from benchmarks.scale import failover, load


def test_no_write_is_lost_or_doubled_when_the_database_crashes_and_a_server_is_killed(cluster):
    counts = failover.run(cluster, writes=24, rounds=1, clients=6, vaults=4)
    assert [name for name in load.VIOLATIONS if counts[name]] == []
    assert counts["Recalls through the other server"] >= 24
    assert counts["Calls that ended in Unavailable"]


def test_the_audit_finds_each_kind_of_damage(file_store):
    lost, doubled, partial = load.Write("D0", ("a",)), load.Write("D0", ("b",)), load.Write("D0", ("c", "d"))
    file_store.vault("D0").observe([{"role": "user", "content": text} for text in ("b", "b", "c", "In depot D1.")])
    account = load.Load([], vaults=1)
    account.sent, account.acknowledged = [lost, doubled, partial], {lost}
    account.audit(file_store)
    assert account.counts == {load.LOST: 1, load.DOUBLED: 1, load.PARTIAL: 1, load.FOREIGN: 1}

"""Faults at the small size, where `serve` runs the jobs in its own children."""

import pytest

from tests.faults.backups import check_backup_and_restore
from tests.faults.servers import descendants, kill
from tests.faults.site import Site
from tests.installation import Installation, wait_until


@pytest.fixture(scope="module")
def started_site(disk, tmp_path_factory):
    with Installation(tmp_path_factory.mktemp("faults"), server=None) as installation:
        installation.environment["EVALSITE_HOME"] = str(disk.folder / "home")
        site = Site(installation)
        site.open_study()
        yield site


def test_the_server_is_killed(site):
    def fault():
        kill(site.web.pid)
        wait_until(lambda: site.refusals and not site.installation.is_up())
        site.web = site.installation.serve("--processes=1")

    site.interrupt_import(fault)


@pytest.mark.slow
def test_the_servers_children_are_killed(site):
    def fault():
        kill(*descendants(site.web.pid))
        wait_until(lambda: site.refusals and site.installation.is_up())

    site.interrupt_import(fault)


@pytest.mark.slow
def test_a_job_kills_its_runner_every_time(site):
    site.check_fatal_job()
    assert site.refusals == 0


def test_the_disk_is_full(site, disk):
    def fault():
        with disk.full():
            wait_until(lambda: site.refusals)

    site.interrupt_import(fault)


def test_backup_and_restore(site, tmp_path):
    check_backup_and_restore(site, tmp_path, None)
